use std::collections::BTreeMap;

use turnlog_core::{BotName, PlayerId, Position, StreamId, Timestamp};

use super::Stored;
use crate::{Appointment, Holding, RosterKey};

/// The index of timers and of bots' turns, and the roster of what each player holds. One survey fills both.
///
/// They are written under [`Access::Append`](super::Access::Append) only.
pub trait Agenda {
    /// The timers, or this bot's turns, that wake at `until` or before, the earliest first.
    fn appointments_of(&self, bot: Option<&BotName>, until: Timestamp, limit: u64) -> Stored<Vec<Appointment>>;
    /// All appointments of the next streams after `stream`, in the order of their names. It gives at least `limit`, if there
    /// are that many.
    fn appointments_after(&self, stream: Option<&StreamId>, limit: u64) -> Stored<Vec<Appointment>>;
    /// Removes all appointments of `streams`, and adds these.
    fn replace_appointments(&self, streams: &[&StreamId], appointments: &[Appointment]) -> Stored<()>;
    /// Lowers a kind's [`Surveyed::edition`] to the writer's, so that a newer program surveys it again. A writer to which the
    /// kind has no edition removes the survey.
    fn lower_edition(&self, kind: &str, edition: Option<u64>) -> Stored<()>;
    /// Stores `wake`, `tries` and `trouble`, unless the row is no longer `earlier`.
    fn postpone(&self, earlier: &Appointment, later: &Appointment) -> Stored<()>;
    /// Makes every appointment that is backed off wake when it is due.
    fn end_pauses(&self) -> Stored<()>;
    /// The next holdings of one player, up to those of the order `until`.
    fn holdings_of(&self, player: &PlayerId, after: &RosterKey, until: u64, limit: u64) -> Stored<Vec<Holding>>;
    /// Like [`Agenda::appointments_after`].
    fn holdings_after(&self, stream: Option<&StreamId>, limit: u64) -> Stored<Vec<Holding>>;
    /// Removes all holdings of `streams`, and adds these.
    fn replace_holdings(&self, streams: &[&StreamId], holdings: &[Holding]) -> Stored<()>;
    /// How far each kind has been surveyed. This is stored with both appointments and holdings, so that deleting either
    /// makes the survey start again.
    fn surveyed(&self) -> Stored<BTreeMap<String, Surveyed>>;
    fn save_surveyed(&self, kind: &str, surveyed: Surveyed) -> Stored<()>;
    fn delete_agenda(&self) -> Stored<()>;
    fn agenda_load(&self) -> Stored<AgendaLoad>;
}

/// The whole agenda in figures.
#[derive(Debug, Clone, Copy, Default)]
pub struct AgendaLoad {
    pub appointments: u64,
    pub failing: u64,
    /// Of the timers that are not failing.
    pub first_due: Option<Timestamp>,
}

/// How far the agenda can be trusted for one kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Surveyed {
    /// See [`Registry::agenda_edition`](crate::Registry::agenda_edition).
    pub edition: u64,
    /// The agenda covers every stream that has an event after this entry. At zero it is complete.
    pub after: Position,
    /// Whether the roster has been filled for this edition or an earlier one. Players need not wait for a new edition's
    /// survey, since seats do not change with the rules.
    pub has_roster: bool,
}

impl Surveyed {
    pub fn is_complete(&self, edition: u64) -> bool {
        self.edition == edition && self.after == Position::ZERO
    }
}
