//! A store around the real one, whose writes fail or wait as a test plans it.

mod transaction;

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering},
        mpsc,
    },
};

use parking_lot::Mutex;
use tokio::sync::oneshot;
use turnlog::{StorageError, StorageErrorKind, World, WorldBuilder, game::EndTurn};
use turnlog_runtime::store::{Access, Store, Stored, Transaction};

use self::transaction::FaultyTransaction;
use crate::eventually;

/// What goes wrong with one writing transaction.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "`took_effect` says whether the commit did")]
pub enum Fault {
    /// It cannot begin.
    NoLock,
    /// It cannot begin, for a cause that is worth waiting out.
    ServerAway,
    /// Appending fails after the rows have been written.
    FailedWrite,
    /// The commit fails, and says so.
    FailedCommit,
    /// The commit's answer is lost, but the log can tell.
    LostAnswer { took_effect: bool },
    /// The commit's answer is lost, and the next transaction cannot begin.
    LostServer { took_effect: bool },
    /// The commit fails in a way that leaves its outcome open.
    FailedSync { took_effect: bool },
}

impl Fault {
    /// Every fault that the writer does not wait out.
    pub const ALL: [Self; 9] = [
        Self::NoLock,
        Self::FailedWrite,
        Self::FailedCommit,
        Self::LostAnswer { took_effect: false },
        Self::LostAnswer { took_effect: true },
        Self::LostServer { took_effect: false },
        Self::LostServer { took_effect: true },
        Self::FailedSync { took_effect: false },
        Self::FailedSync { took_effect: true },
    ];

    /// Whether the transaction is stored all the same.
    pub fn takes_effect(self) -> bool {
        match self {
            Self::LostAnswer { took_effect } | Self::LostServer { took_effect } | Self::FailedSync { took_effect } => {
                took_effect
            }
            _ => false,
        }
    }

    /// The code that a command of that transaction must be answered with, unless it must be accepted.
    pub fn code(self) -> Option<&'static str> {
        match self {
            Self::LostAnswer { took_effect: true } => None,
            Self::LostServer { .. } | Self::FailedSync { .. } => Some("outcome_unknown"),
            _ => Some("storage"),
        }
    }

    fn error(self) -> StorageError {
        let kind = if self == Self::ServerAway { StorageErrorKind::Unavailable } else { StorageErrorKind::Other };
        StorageError::new(kind, format!("injected {self:?}"))
    }
}

#[derive(Debug)]
enum Step {
    Pass,
    Fail(Fault),
    Wait { reached: oneshot::Sender<()>, released: mpsc::Receiver<()> },
}

/// The plan for a world's next writing transactions, one step each. Past its end they go through.
#[derive(Debug, Clone, Default)]
pub struct Faults(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    plan: Mutex<VecDeque<Step>>,
    begun: AtomicUsize,
    times_read: AtomicUsize,
    personal_reads: AtomicUsize,
    open: AtomicUsize,
    fails_derived_reads: AtomicBool,
    has_conflict: AtomicBool,
}

/// Keeps one transaction from beginning until this is dropped.
#[derive(Debug)]
pub struct Hold {
    reached: oneshot::Receiver<()>,
    _release: mpsc::Sender<()>,
}

impl Hold {
    /// Waits until the transaction is being held.
    pub async fn reached(&mut self) {
        eventually(&mut self.reached).await.unwrap();
    }
}

impl Faults {
    /// Has `builder`'s worlds follow this plan.
    pub fn afflict(&self, builder: WorldBuilder) -> WorldBuilder {
        let faults = self.clone();
        builder.wrap_store(move |store| Arc::new(FaultyStore { store, faults: faults.0.clone() }))
    }

    /// Plans transactions that go through.
    pub fn pass(&self, transactions: usize) {
        self.0.plan.lock().extend((0..transactions).map(|_| Step::Pass));
    }

    /// Plans a transaction that fails.
    pub fn fail(&self, fault: Fault) {
        self.0.plan.lock().push_back(Step::Fail(fault));
    }

    /// Plans a transaction that waits.
    pub fn hold(&self) -> Hold {
        let ((reached, on_reaching), (release, released)) = (oneshot::channel(), mpsc::channel());
        self.0.plan.lock().push_back(Step::Wait { reached, released });
        Hold { reached: on_reaching, _release: release }
    }

    /// Keeps an idle writer busy with a command that it will refuse. Whatever is queued meanwhile becomes one batch.
    pub async fn hold_writer(&self, world: &World) -> Hold {
        let mut hold = self.hold();
        drop(world.submit(EndTurn::new("no such game").unwrap()).enqueue().await);
        hold.reached().await;
        hold
    }

    /// From now on no read model or index can be read, for a cause that lies outside the world.
    pub fn fail_reads_of_derived_data(&self) {
        self.0.fails_derived_reads.store(true, Ordering::SeqCst);
    }

    /// The next read of entries fails as a conflict, as on a standby that must apply its primary's changes.
    pub fn conflict_with_next_page(&self) {
        self.0.has_conflict.store(true, Ordering::SeqCst);
    }

    /// Forgets the rest of the plan.
    pub fn clear(&self) {
        self.0.plan.lock().clear();
    }

    /// How many transactions have begun, reading ones too.
    pub fn transactions_begun(&self) -> usize {
        self.0.begun.load(Ordering::SeqCst)
    }

    /// How many entries have been read for their times.
    pub fn times_read(&self) -> usize {
        self.0.times_read.load(Ordering::SeqCst)
    }

    /// How often the table of personal values has been read.
    pub fn personal_reads(&self) -> usize {
        self.0.personal_reads.load(Ordering::SeqCst)
    }

    /// How many transactions have not ended.
    pub fn transactions_open(&self) -> usize {
        self.0.open.load(Ordering::SeqCst)
    }
}

#[derive(Debug)]
struct FaultyStore {
    store: Arc<dyn Store>,
    faults: Arc<Shared>,
}

impl Store for FaultyStore {
    fn begin(&self, access: Access<'_>) -> Stored<Box<dyn Transaction + '_>> {
        let step = if access.writes() { self.faults.plan.lock().pop_front() } else { None };
        let fault = match step.unwrap_or(Step::Pass) {
            Step::Pass => None,
            Step::Fail(fault @ (Fault::NoLock | Fault::ServerAway)) => return Err(fault.error()),
            Step::Fail(fault) => Some(fault),
            Step::Wait { reached, released } => {
                let _ = (reached.send(()), released.recv());
                None
            }
        };
        Ok(Box::new(FaultyTransaction::new(self.store.begin(access)?, fault, &self.faults)))
    }

    fn on_append(&self, wake: Box<dyn Fn() + Send + Sync>) {
        self.store.on_append(wake);
    }

    fn scrub(&self) -> Stored<()> {
        self.store.scrub()
    }

    fn close(&self) {
        self.store.close();
    }
}
