//! What goes into the writer's queue, and what comes back.

use std::{
    fmt,
    sync::{Arc, OnceLock},
};

use tokio::sync::{OwnedSemaphorePermit, Semaphore, TryAcquireError, mpsc, oneshot};
use turnlog_core::{Head, erased::PersonalValues};
use turnlog_runtime::{
    Appointment, Entry, Request,
    store::{StorageError, StorageErrorKind},
};

use super::pace::Arrivals;
use crate::SubmitError;

/// The way to the writer. Callers share a bounded number of places in it. Timers and bots bound their own number and take
/// no place, so that they never turn a caller away.
#[derive(Debug)]
pub(crate) struct Queue {
    sender: mpsc::UnboundedSender<Message>,
    places: Arc<Semaphore>,
    arrivals: Arc<Arrivals>,
}

#[derive(Debug)]
#[expect(clippy::large_enum_variant, reason = "all but the last message are commands")]
pub(super) enum Message {
    /// Its place is free again once the writer has taken it.
    Command(Queued, Option<OwnedSemaphorePermit>),
    /// Take no more, and stop after those that were taken.
    Close,
}

impl Queue {
    pub(super) fn new(capacity: usize, arrivals: Arc<Arrivals>) -> (Self, mpsc::UnboundedReceiver<Message>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        (Self { sender, places: Arc::new(Semaphore::new(capacity.clamp(1, 1 << 24))), arrivals }, receiver)
    }

    pub(crate) async fn push(&self, command: Queued) {
        if let Ok(place) = self.places.clone().acquire_owned().await {
            self.send(command, Some(place));
        }
    }

    pub(crate) fn try_push(&self, command: Queued) {
        match self.places.clone().try_acquire_owned() {
            Ok(place) => self.send(command, Some(place)),
            Err(TryAcquireError::NoPermits) => command.answer(Err(SubmitError::Overloaded)),
            Err(TryAcquireError::Closed) => {}
        }
    }

    /// A closed queue drops the command, and with it the way to reply.
    pub(crate) fn send(&self, command: Queued, place: Option<OwnedSemaphorePermit>) {
        let _ = self.sender.send(Message::Command(command, place));
        self.arrivals.add();
    }

    pub(crate) fn close(&self) {
        self.places.close();
        let _ = self.sender.send(Message::Close);
    }
}

/// One command on its way to the log.
#[derive(Debug)]
pub struct Queued {
    /// The command.
    pub request: Request,
    /// The commands that it must not overtake.
    pub sequence: Option<Sequence>,
    /// The timer or the bot's turn that sends it.
    pub appointment: Option<Box<Appointment>>,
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
    /// The values of the handles in its events.
    pub personal: PersonalValues,
}

/// Is handed each commit's new entries, on the writer's thread and before their callers are answered.
pub trait OnCommit: fmt::Debug + Send + Sync {
    /// `entries` follow `previous`.
    fn committed(&self, previous: Head, entries: &[&Entry]);
}

/// Ties together commands that are queued without awaiting each result, so that none is applied out of its order.
///
/// Once one of them fails in storage or finds the queue full, all that are not yet decided fail too. A refusal does not
/// break a sequence.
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
                    failure.get_or_init(|| cause.to_string());
                }
                SubmitError::Overloaded => {
                    failure.get_or_init(|| error.to_string());
                }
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
