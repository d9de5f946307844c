use std::collections::BTreeMap;

use turnlog_core::{BotName, Position, StreamId, Timestamp};

use super::Stored;
use crate::Appointment;

/// The index of timers and of bots' turns. It is written under [`Access::Append`](super::Access::Append) only.
pub trait Agenda {
    /// The timers, or this bot's turns, that wake at `until` or before, the earliest first.
    fn appointments_of(&self, bot: Option<&BotName>, until: Timestamp, limit: u64) -> Stored<Vec<Appointment>>;
    /// All appointments of the next streams after `stream`, in the order of their names. It gives at least `limit`, if there
    /// are that many.
    fn appointments_after(&self, stream: Option<&StreamId>, limit: u64) -> Stored<Vec<Appointment>>;
    /// Removes all appointments of `streams`, and adds these. Also forgets the [`Surveyed`] of `kinds`.
    fn replace_appointments(&self, streams: &[&StreamId], kinds: &[&str], appointments: &[Appointment]) -> Stored<()>;
    /// Stores `wake`, `tries` and `trouble`, unless the row is no longer `earlier`.
    fn postpone(&self, earlier: &Appointment, later: &Appointment) -> Stored<()>;
    /// Makes every appointment that is backed off wake when it is due.
    fn end_pauses(&self) -> Stored<()>;
    /// By kind. They are kept with the appointments, so that whoever deletes those deletes these.
    fn surveyed(&self) -> Stored<BTreeMap<String, Surveyed>>;
    fn save_surveyed(&self, kind: &str, surveyed: Surveyed) -> Stored<()>;
    fn delete_agenda(&self) -> Stored<()>;
}

/// How far the agenda can be trusted for one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Surveyed {
    /// See [`Registry::agenda_edition`](crate::Registry::agenda_edition).
    pub edition: u64,
    /// It holds every stream that has an event after this entry. At zero it is complete.
    pub after: Position,
}
