//! The one thread that appends. It takes whatever is queued, decides it under the store's lock, and commits it at once.

mod batch;
mod cache;
mod queue;

use std::{
    collections::VecDeque,
    sync::{Arc, OnceLock},
    thread,
    time::{Duration, Instant},
};

use tokio::sync::mpsc;
use turnlog_core::{Head, Seed};
use turnlog_runtime::{
    Registry, contain,
    store::{Access, CommitError, EntryFilter, StorageError, StorageErrorKind, Store, Stored, Transaction},
};

use self::{
    batch::{Decided, Inputs},
    cache::Cache,
};
use crate::{Settings, SubmitError};

pub(crate) use queue::Message;
pub use queue::{Committed, OnCommit, Queued, Reply, Sequence};

/// Bounds how long one batch keeps the lock from other processes.
const MAX_BATCH: usize = 512;

/// How long the writer stays awake on an empty queue. Falling asleep and being woken takes about as long.
const STAY_AWAKE: Duration = Duration::from_micros(100);

const RETRY_PAUSE: Duration = Duration::from_millis(100);

pub(crate) struct Writer {
    store: Arc<dyn Store>,
    registry: Arc<Registry>,
    settings: Settings,
    on_commit: Arc<OnceLock<Arc<dyn OnCommit>>>,
    cache: Cache,
    /// Whether the batch in hand has come as far as its commit.
    is_committing: bool,
    has_written: bool,
}

enum Failure {
    /// Nothing was stored.
    Certain(StorageError),
    /// The entries of this pass may have been stored.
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
        on_commit: Arc<OnceLock<Arc<dyn OnCommit>>>,
    ) -> Self {
        let cache = Cache::new(settings.cache_bytes);
        Self { store, registry, settings, on_commit, cache, is_committing: false, has_written: false }
    }

    /// Runs until the queue is closed and empty. Tells whether it stored anything.
    pub(crate) fn run(mut self, mut queue: mpsc::Receiver<Message>) -> bool {
        let mut batch = VecDeque::new();
        loop {
            while batch.len() < MAX_BATCH {
                match if batch.is_empty() { wait_for(&mut queue) } else { queue.try_recv().ok() } {
                    Some(Message::Command(job)) => batch.extend(job.unless_its_sequence_broke()),
                    Some(Message::Close) => queue.close(),
                    None if batch.is_empty() => return self.has_written,
                    None => break,
                }
            }
            // Jobs past the batch's size in bytes get no reply yet, and lead the next batch.
            let jobs = batch.make_contiguous();
            for reply in contain(|| self.write(jobs)).unwrap_or_else(|panic| self.recover(jobs, &panic)) {
                batch.pop_front().into_iter().zip([reply]).for_each(|(job, reply)| job.answer(reply));
            }
            batch = batch.drain(..).filter_map(Queued::unless_its_sequence_broke).collect();
        }
    }

    fn write(&mut self, jobs: &[Queued]) -> Vec<Reply> {
        let _span = tracing::debug_span!("commit", commands = jobs.len()).entered();
        let start = Instant::now();
        loop {
            match self.try_to_write(jobs) {
                Ok(replies) => return replies,
                Err(Failure::Certain(cause)) if self.may_retry(&cause, start) => thread::sleep(RETRY_PAUSE),
                Err(Failure::Certain(cause)) => {
                    tracing::warn!(%cause, "a batch failed");
                    return jobs.iter().map(|_| Err(SubmitError::Storage(cause.clone()))).collect();
                }
                Err(Failure::Uncertain(cause, replies)) => {
                    tracing::warn!(%cause, "a commit's outcome is unknown");
                    // A refusal may rest on a neighbour that was never stored, so it does not stand either.
                    let doubt = |reply: &Reply| match reply {
                        Ok(_) => Err(SubmitError::OutcomeUnknown(cause.clone())),
                        Err(_) => Err(SubmitError::Storage(cause.clone())),
                    };
                    return replies.iter().map(doubt).collect();
                }
            }
        }
    }

    /// Rules fail alone, but a program's clock or entropy may panic too, and the writer must outlive that.
    fn recover(&mut self, jobs: &[Queued], panic: &str) -> Vec<Reply> {
        self.cache = Cache::new(self.settings.cache_bytes);
        let cause = format!("the writer failed: {panic}");
        let error = || match self.is_committing {
            true => SubmitError::OutcomeUnknown(StorageError::new(StorageErrorKind::Other, &cause)),
            false => SubmitError::Defect(cause.clone()),
        };
        jobs.iter().map(|_| Err(error())).collect()
    }

    fn may_retry(&self, cause: &StorageError, start: Instant) -> bool {
        matches!(cause.kind(), StorageErrorKind::Unavailable | StorageErrorKind::Conflict)
            && start.elapsed() < self.settings.storage_timeout
    }

    fn try_to_write(&mut self, jobs: &[Queued]) -> Result<Vec<Reply>, Failure> {
        self.is_committing = false;
        let seeds = self.draw_seeds(jobs.len())?;
        let transaction = self.store.begin(Access::Append)?;
        self.cache.catch_up(&*transaction, &self.registry)?;
        let now = self.settings.now(&*transaction)?;
        let inputs = Inputs { registry: &self.registry, cache: &self.cache, jobs, seeds: &seeds, now };
        let mut pass = inputs.decide(&*transaction)?;
        self.is_committing = true;
        if pass.head != self.cache.head() {
            // Even a commit that fails may take effect.
            let stored = self.store_pass(transaction, &mut pass);
            self.has_written |= !matches!(stored, Err(Failure::Certain(_)));
            stored?;
            if let Some(receiver) = self.on_commit.get() {
                receiver.committed(self.cache.head(), &pass.new_entries());
            }
        } else if pass.replies.iter().any(Result::is_ok) {
            // A repeat acknowledges an entry, which a server may show before its standby has it. The commit waits for that.
            self.store_pass(transaction, &mut pass)?;
        }
        self.cache.absorb(pass.head, pass.folds);
        Ok(pass.replies)
    }

    fn store_pass(&self, transaction: Box<dyn Transaction + '_>, pass: &mut Decided) -> Result<(), Failure> {
        transaction.append(&pass.new_entries())?;
        transaction.save_snapshots(&pass.take_snapshots(&self.registry, self.settings.snapshot_every))?;
        let cause = match transaction.commit() {
            Ok(()) => return Ok(()),
            Err(CommitError::Failed(cause)) => return Err(Failure::Certain(cause)),
            Err(CommitError::Unknown(cause)) => cause,
            Err(CommitError::Interrupted(cause)) => match self.finds_in_log(pass.head) {
                Ok(true) => return Ok(()),
                Ok(false) => return Err(Failure::Certain(cause)),
                Err(_) => cause,
            },
        };
        Err(Failure::Uncertain(cause, std::mem::take(&mut pass.replies)))
    }

    fn finds_in_log(&self, head: Head) -> Stored<bool> {
        // The lock is not to be had until the commit in question has ended, one way or the other.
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

    fn draw_seeds(&self, count: usize) -> Stored<Vec<Seed>> {
        if let Some(entropy) = &self.settings.entropy {
            return Ok((0..count).map(|_| entropy()).collect());
        }
        let mut seeds = vec![[0; 32]; count];
        getrandom::fill(seeds.as_flattened_mut()).map_err(|error| {
            StorageError::new(StorageErrorKind::Other, format!("the operating system gives no entropy: {error}"))
        })?;
        Ok(seeds.into_iter().map(Seed::from).collect())
    }
}

/// A caller that has just been answered often sends its next command at once.
fn wait_for(queue: &mut mpsc::Receiver<Message>) -> Option<Message> {
    let start = Instant::now();
    while queue.is_empty() && start.elapsed() < STAY_AWAKE {
        thread::yield_now();
    }
    queue.blocking_recv()
}
