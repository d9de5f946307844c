//! What goes into the writer's queue, and what comes back.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use tokio::sync::oneshot;
use turnlog_core::Head;
use turnlog_runtime::{
    Entry, Request,
    store::{StorageError, StorageErrorKind},
};

use crate::SubmitError;

/// What the writer's queue carries.
#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "all but the last message are commands")]
pub(crate) enum Message {
    /// A command.
    Command(Queued),
    /// Take no more, and stop after those that were taken.
    Close,
}

/// One command on its way to the log.
#[derive(Debug)]
pub struct Queued {
    /// The command.
    pub request: Request,
    /// The commands that it must not overtake.
    pub sequence: Option<Sequence>,
    /// The caller need not wait for it.
    pub reply: oneshot::Sender<Reply>,
}

/// What became of a command.
pub type Reply = Result<Committed, SubmitError>;

/// An entry that is on disk.
#[derive(Debug)]
pub struct Committed {
    /// With its secrets.
    pub entry: Entry,
    /// Whether it was there before, under the command's key.
    pub is_repeat: bool,
}

/// Is handed each commit's new entries, on the writer's thread and before their callers are answered.
pub trait OnCommit: fmt::Debug + Send + Sync {
    /// `entries` follow `previous`.
    fn committed(&self, previous: Head, entries: &[&Entry]);
}

/// Ties together commands that are queued without awaiting each result, so that none is applied out of its order.
///
/// Once one of them fails in storage or finds the queue full, all that are not yet decided fail too. A refusal does not break a sequence.
#[derive(Debug, Clone, Default)]
pub struct Sequence(Arc<OnceLock<String>>);

impl Sequence {
    /// A sequence that has not failed.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Queued {
    /// Tells its caller, and breaks its sequence if it failed for a cause that the next command need not meet.
    pub fn answer(self, reply: Reply) {
        if let (Some(Sequence(failure)), Err(error)) = (&self.sequence, &reply) {
            match error {
                SubmitError::Storage(cause) | SubmitError::OutcomeUnknown(cause) => {
                    drop(failure.set(cause.to_string()))
                }
                SubmitError::Overloaded => drop(failure.set(error.to_string())),
                _ => {}
            }
        }
        // A caller that has gone away changes nothing about its command.
        let _ = self.reply.send(reply);
    }

    pub(super) fn unless_its_sequence_broke(self) -> Option<Self> {
        let Some(cause) = self.sequence.as_ref().and_then(|Sequence(failure)| failure.get()) else { return Some(self) };
        let cause = StorageError::new(StorageErrorKind::Other, format!("an earlier command failed: {cause}"));
        self.answer(Err(SubmitError::Storage(cause)));
        None
    }
}
