use serde::Serialize;
use turnlog_core::{Actor, Head, Key, PlayerId, Position, StreamId, Timestamp, Version};

use super::Stored;
use crate::{Entry, LoggedEvent, PersonalValue, Seal, StoredEvent, Wanted};

/// The entries and their events. Reads take damaged rows as they stand.
pub trait Log {
    fn head(&self) -> Stored<Head>;

    /// The server's clock, if there is a server.
    fn now(&self) -> Stored<Option<Timestamp>>;

    /// Adds entries after the head, and raises the [`Versions`](super::Versions) that they raise. An entry that
    /// [forgets](crate::forgotten_by) a player erases that player's earlier values.
    fn append(&self, entries: &[&Entry]) -> Stored<()>;

    /// The next entries in `after + 1 ..= until` that pass `filter`: at most `limit`, and fewer when they are large.
    fn entries(&self, filter: &EntryFilter, after: Position, until: Position, limit: u64) -> Stored<EntryPage>;

    fn entries_with_keys(&self, keys: &[&Key]) -> Stored<Vec<Entry>>;

    /// The wanted events of the next entries in `after + 1 ..= until`: of at most `limit`, and of fewer when they are large.
    fn events(&self, wanted: &Wanted, after: Position, until: Position, limit: u64) -> Stored<EventPage>;

    /// Visits each stream's events after its given version and up to `until`, in order. Their time is left blank.
    fn visit_streams(
        &self,
        streams: &[(StreamId, Version)],
        until: Position,
        visit: &mut dyn FnMut(&LoggedEvent<'_>),
    ) -> Stored<()>;

    /// In the order of their ids' bytes.
    fn streams(&self, filter: &StreamFilter) -> Stored<Vec<StreamSummary>>;

    /// The times of at most `limit` entries in `after + 1 ..= until`. A damaged time counts as the end of time.
    fn times(
        &self,
        after: Position,
        until: Position,
        direction: Direction,
        limit: u64,
    ) -> Stored<Vec<(Position, Timestamp)>>;

    fn add_seals(&self, seals: &[Seal]) -> Stored<()>;

    /// The first seals that stand in `after + 1 ..= until`, by position and then by kind.
    fn seals(&self, after: Position, until: Position, limit: u64) -> Stored<Vec<Seal>>;

    /// Like the head, it is read together with the write lock.
    fn last_seal(&self) -> Stored<Option<LastSeal>>;

    /// Comes before the entries that brought them, since one of those may erase them.
    fn add_personal(&self, values: &[PersonalValue]) -> Stored<()>;

    /// The values of these entries, erased ones too, by position and then by ordinal. No positions take no read.
    fn personal_at(&self, positions: &[Position]) -> Stored<Vec<PersonalValue>>;

    /// The values of `player` that are not erased, in the same order.
    fn personal_of(&self, player: &PlayerId) -> Stored<Vec<PersonalValue>>;

    /// Missing or changed guards and tables, and rows that lie outside `1 ..= head`.
    fn inspect_log(&self) -> Stored<Vec<Defect>>;
}

/// From which end entries are read.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    Backwards,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LastSeal {
    pub position: Position,
    pub is_fork: bool,
}

impl LastSeal {
    pub fn new(position: Position, kind: &str) -> Self {
        Self { position, is_fork: kind == Seal::FORK }
    }
}

/// Entries pass if they meet every condition that is given.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct EntryFilter {
    pub stream: Option<StreamId>,
    /// The type of the command or of one of its events.
    pub of_type: Option<String>,
    pub actor: Option<Actor>,
    pub since: Option<Timestamp>,
    pub until: Option<Timestamp>,
}

impl EntryFilter {
    /// Whether [`Log::entries`] would give this entry.
    pub fn passes(&self, entry: &Entry) -> bool {
        let has_type =
            |name: &String| entry.command_type() == name || entry.events.iter().any(|event| event.event_type == *name);
        self.stream.as_ref().is_none_or(|stream| entry.events.iter().any(|event| event.stream == *stream))
            && self.of_type.as_ref().is_none_or(has_type)
            && self.actor.as_ref().is_none_or(|actor| entry.actor.as_deref() == Some(actor.as_str()))
            && self.since.is_none_or(|since| entry.time >= since.to_string())
            && self.until.is_none_or(|until| entry.time <= until.to_string())
    }
}

#[derive(Debug, Default)]
pub struct EntryPage {
    pub entries: Vec<Entry>,
    /// Where the next page begins: nothing up to here was left out.
    pub through: Position,
    /// What is wrong with the rows and does not show in `entries`.
    pub defects: Vec<Defect>,
    /// Those that stand within the page. Only [`pages`](super::pages) reads them.
    pub seals: Vec<Seal>,
    /// The values that its entries brought. Only [`pages`](super::pages) reads them.
    pub personal: Vec<PersonalValue>,
}

#[derive(Debug, Default)]
pub struct EventPage {
    pub events: Vec<TimedEvent>,
    /// Where the next page begins: nothing up to here was left out.
    pub through: Position,
}

#[derive(Debug)]
pub struct TimedEvent {
    pub position: Position,
    /// Its place in its entry, from 1.
    pub ordinal: u64,
    pub time: String,
    pub event: StoredEvent,
}

impl TimedEvent {
    pub fn logged(&self) -> LoggedEvent<'_> {
        LoggedEvent { position: self.position, time: &self.time, event: &self.event }
    }
}

/// Something wrong with how the log is stored.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Defect {
    pub position: Option<Position>,
    pub message: String,
}

#[derive(Debug, Clone)]
pub struct StreamFilter {
    pub kind: String,
    /// Only ids after this one.
    pub after: String,
    pub limit: u64,
}

/// A stream, with its last activity.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, schemars::JsonSchema)]
#[non_exhaustive]
pub struct StreamSummary {
    /// Its kind and id.
    pub stream: StreamId,
    /// Its id alone.
    pub id: String,
    /// How many events it holds.
    pub version: Version,
    /// The entry that holds its last event.
    pub position: Position,
    /// The time of that entry.
    pub time: Timestamp,
}

impl StreamSummary {
    #[doc(hidden)]
    pub fn new(stream: StreamId, version: Version, position: Position, time: Timestamp) -> Self {
        Self { id: stream.id().to_owned(), stream, version, position, time }
    }
}
