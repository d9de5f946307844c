//! The one thread that appends. It takes whatever is queued, decides it under the store's lock, and commits it at once.

mod agenda;
mod batch;
mod cache;
mod dry_run;
mod invariants;
mod pace;
mod personal;
mod queue;
mod sealing;

use std::{
    collections::{BTreeMap, VecDeque},
    io,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use tokio::sync::{mpsc::UnboundedReceiver, watch};
use turnlog_core::{Head, StreamId};
use turnlog_runtime::{
    Folded, Registry, Seal, contain,
    store::{Access, CommitError, EntryFilter, StorageError, StorageErrorKind, Store, Stored, Transaction},
};

use self::{
    agenda::AgendaUpdate,
    batch::{Decided, Inputs},
    cache::Cache,
    pace::Pace,
    queue::Message,
    sealing::Sealing,
};
use crate::{Settings, SubmitError};

pub use agenda::LOOK_EVERY;
pub(crate) use dry_run::dry_run;
pub(crate) use queue::Queue;
pub use queue::{Committed, OnCommit, Queued, Reply, Sequence};
pub(crate) use sealing::{Floor, require_admitted, require_kept, require_sealable};

/// Bounds how long one batch keeps the lock from other processes.
const MAX_BATCH: usize = 512;
const _: () = assert!(MAX_BATCH <= Seal::MAX_ENTRIES);

const RETRY_PAUSE: Duration = Duration::from_millis(100);

/// Who hears of the writer's commits, and the head that they must follow.
#[derive(Debug, Default)]
pub(crate) struct Listeners {
    pub(crate) on_commit: OnceLock<Arc<dyn OnCommit>>,
    /// Changes when a commit has made something due soon.
    pub(crate) agenda: watch::Sender<()>,
    pub(crate) floor: Floor,
    /// Whether the store has failed a batch since it was last found to take writes.
    pub(crate) has_failed: AtomicBool,
}

pub(crate) struct Writer {
    store: Arc<dyn Store>,
    registry: Arc<Registry>,
    settings: Settings,
    listeners: Arc<Listeners>,
    cache: Cache,
    sealing: Sealing,
    /// What the batch in hand has committed. The cache takes it in after its callers have been answered.
    to_absorb: Option<(Head, BTreeMap<StreamId, Folded>)>,
    /// Whether the batch in hand has come as far as its commit.
    is_committing: bool,
    has_written: bool,
}

enum Failure {
    /// Nothing was stored.
    Certain(StorageError),
    /// One of the writer's own invariants does not hold, so nothing was stored.
    Broken(&'static str),
    /// The batch's entries may have been stored.
    Uncertain(StorageError, Vec<Reply>),
}

impl From<StorageError> for Failure {
    fn from(cause: StorageError) -> Self {
        Self::Certain(cause)
    }
}

impl Writer {
    pub(crate) fn new(
        store: Arc<dyn Store>,
        registry: Arc<Registry>,
        settings: Settings,
        listeners: Arc<Listeners>,
    ) -> Self {
        let cache = Cache::new(settings.cache_bytes, settings.holds_rules);
        let sealing = Sealing::new(settings.key.clone(), listeners.floor.clone());
        Self {
            store,
            registry,
            settings,
            listeners,
            cache,
            sealing,
            to_absorb: None,
            is_committing: false,
            has_written: false,
        }
    }

    /// Starts its thread, which ends when the queue is closed and empty, and tells whether it stored anything.
    pub(crate) fn spawn(self) -> io::Result<(Queue, JoinHandle<bool>)> {
        let pace = Pace::default();
        let (queue, messages) = Queue::new(self.settings.queue_capacity, pace.arrivals.clone());
        Ok((queue, thread::Builder::new().name("turnlog-writer".to_owned()).spawn(move || self.run(messages, pace))?))
    }

    fn run(mut self, mut messages: UnboundedReceiver<Message>, mut pace: Pace) -> bool {
        let mut batch = VecDeque::new();
        loop {
            while batch.len() < MAX_BATCH {
                let message = if batch.is_empty() { pace.wait(&mut messages) } else { messages.try_recv().ok() };
                match message {
                    Some(Message::Command(command, _place)) => batch.extend(command.unless_its_sequence_broke()),
                    Some(Message::Close) => messages.close(),
                    None if batch.is_empty() => return self.has_written,
                    None => break,
                }
            }
            // Commands past the batch's size in bytes get no reply yet, and lead the next batch.
            let commands = batch.make_contiguous();
            let replies = contain(|| self.write(commands)).unwrap_or_else(|panic| self.recover(commands, &panic));
            pace.expect(MAX_BATCH.min(batch.len() + messages.len()));
            for reply in replies {
                if let Some(command) = batch.pop_front() {
                    command.answer(reply);
                }
            }
            if let Some((head, folds)) = self.to_absorb.take()
                && let Err(panic) = contain(|| self.cache.absorb(head, folds))
            {
                self.recover(&[], &panic);
            }
            batch = batch.drain(..).filter_map(Queued::unless_its_sequence_broke).collect();
        }
    }

    fn write(&mut self, commands: &[Queued]) -> Vec<Reply> {
        let _span = tracing::debug_span!("commit", commands = commands.len()).entered();
        let start = Instant::now();
        loop {
            match self.try_to_write(commands) {
                Ok(replies) => return replies,
                Err(Failure::Certain(cause)) if self.may_retry(&cause, start) => thread::sleep(RETRY_PAUSE),
                Err(Failure::Certain(cause)) => {
                    tracing::warn!(%cause, "a batch failed");
                    self.listeners.has_failed.store(true, Ordering::Relaxed);
                    return commands.iter().map(|_| Err(SubmitError::Storage(cause.clone()))).collect();
                }
                Err(Failure::Broken(invariant)) => return self.recover(commands, invariant),
                Err(Failure::Uncertain(cause, replies)) => {
                    tracing::warn!(%cause, "a commit's outcome is unknown");
                    self.listeners.has_failed.store(true, Ordering::Relaxed);
                    // A refusal may depend on an earlier command of the batch that was never stored, so it becomes a
                    // storage error.
                    let doubt = |reply: &Reply| match reply {
                        Ok(_) => Err(SubmitError::OutcomeUnknown(cause.clone())),
                        Err(_) => Err(SubmitError::Storage(cause.clone())),
                    };
                    return replies.iter().map(doubt).collect();
                }
            }
        }
    }

    /// Fails the batch, and starts afresh from the log. A rule's panic fails only its command, but a program's clock or
    /// entropy may panic too, and the writer must outlive that.
    fn recover(&mut self, commands: &[Queued], cause: &str) -> Vec<Reply> {
        tracing::error!(cause, "the writer failed");
        self.cache = Cache::new(self.settings.cache_bytes, self.settings.holds_rules);
        let cause = format!("the writer failed: {cause}");
        let error = || {
            if self.is_committing {
                SubmitError::OutcomeUnknown(StorageError::new(StorageErrorKind::Other, &cause))
            } else {
                SubmitError::Defect(cause.clone())
            }
        };
        commands.iter().map(|_| Err(error())).collect()
    }

    fn may_retry(&self, cause: &StorageError, start: Instant) -> bool {
        matches!(cause.kind(), StorageErrorKind::Unavailable | StorageErrorKind::Conflict)
            && start.elapsed() < self.settings.storage_timeout
    }

    fn try_to_write(&mut self, commands: &[Queued]) -> Result<Vec<Reply>, Failure> {
        self.is_committing = false;
        let seeds = self.settings.draw_seeds(commands.len())?;
        let transaction = self.store.begin(Access::Append)?;
        self.sealing.admit(&*transaction)?;
        self.cache.catch_up(&*transaction, &self.registry)?;
        let now = self.settings.now(&*transaction)?;
        let inputs = Inputs {
            registry: &self.registry,
            cache: &self.cache,
            commands,
            seeds: &seeds,
            now,
            settings: Some(&self.settings),
        };
        let mut decided = inputs.decide(&*transaction)?;
        invariants::check(self.cache.head(), commands.len(), &decided).map_err(Failure::Broken)?;
        self.is_committing = true;
        if decided.head != self.cache.head() {
            let agenda = AgendaUpdate::after(&inputs, &mut decided, &*transaction)?;
            transaction.add_personal(&decided.personal)?;
            transaction.append(&decided.new_entries())?;
            self.sealing.seal(&*transaction, self.cache.head(), decided.head)?;
            transaction.save_snapshots(&decided.take_snapshots(&self.registry, self.settings.snapshot_every))?;
            agenda.write(&*transaction)?;
            if !self.has_written {
                transaction.save_vocabularies(&self.registry.vocabularies())?;
            }
            let committed = self.commit(transaction, &mut decided);
            // Even a commit that fails may take effect.
            self.has_written |= !matches!(committed, Err(Failure::Certain(_)));
            committed?;
            if let Some(receiver) = self.listeners.on_commit.get() {
                receiver.committed(self.cache.head(), &decided.new_entries());
            }
            if agenda.is_urgent {
                self.listeners.agenda.send_replace(());
            }
        } else if decided.replies.iter().any(Result::is_ok) {
            // A repeat acknowledges an entry, which a server may show before its standby has it. The commit waits for that.
            self.commit(transaction, &mut decided)?;
        }
        self.to_absorb = Some((decided.head, decided.folds));
        Ok(decided.replies)
    }

    fn commit(&self, transaction: Box<dyn Transaction + '_>, decided: &mut Decided) -> Result<(), Failure> {
        personal::add_values(&*transaction, &mut decided.replies)?;
        let cause = match transaction.commit() {
            Ok(()) => return Ok(()),
            Err(CommitError::Failed(cause)) => return Err(Failure::Certain(cause)),
            Err(CommitError::Unknown(cause)) => cause,
            Err(CommitError::Interrupted(cause)) => match self.finds_in_log(decided.head) {
                Ok(true) => return Ok(()),
                Ok(false) => return Err(Failure::Certain(cause)),
                Err(_) => cause,
            },
        };
        Err(Failure::Uncertain(cause, std::mem::take(&mut decided.replies)))
    }

    fn finds_in_log(&self, head: Head) -> Stored<bool> {
        // Taking the write lock waits until the interrupted commit has either taken effect or rolled back.
        let look = || -> Stored<bool> {
            let (transaction, position) = (self.store.begin(Access::Append)?, head.position());
            let page = transaction.entries(&EntryFilter::default(), position.previous(), position, 1)?;
            let is_there = page.entries.iter().any(|entry| entry.head() == head);
            if is_there {
                // The server may show an entry that has yet to reach its standby.
                transaction.commit()?;
            }
            Ok(is_there)
        };
        let start = Instant::now();
        loop {
            match look() {
                Err(cause) if self.may_retry(&cause, start) => thread::sleep(RETRY_PAUSE),
                result => return result,
            }
        }
    }
}
