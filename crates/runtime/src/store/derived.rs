use std::{
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
};

use turnlog_core::{Mark, Position, StreamId, Table};

use super::{Stored, TimedEvent};
use crate::{Activate, Cell, Entry, Projector, RowChanges, Select, Snapshot, Vocabulary};

/// What a world holds beside its log.
pub trait Derived {
    fn snapshots(&self, streams: &[&StreamId]) -> Stored<Vec<Snapshot>>;
    /// In the order of their streams' names.
    fn snapshots_after(&self, stream: Option<&StreamId>, limit: u64) -> Stored<Vec<Snapshot>>;
    fn save_snapshots(&self, snapshots: &[Snapshot]) -> Stored<()>;
    fn delete_snapshots(&self) -> Stored<()>;

    /// The log's highest versions as they are stored. They are empty if they were deleted.
    fn versions(&self) -> Stored<Versions>;
    /// Works out the versions from the whole log, and stores them anew.
    fn derive_versions(&self) -> Stored<Versions>;

    fn vocabulary(&self, rule_set: &str, version: u32) -> Stored<Option<Vocabulary>>;
    fn save_vocabularies(&self, vocabularies: &[Vocabulary]) -> Stored<()>;

    /// What is wrong with the indexes on the log. It reads them whole.
    fn inspect_indexes(&self) -> Stored<Vec<String>>;
    /// It may fail early once `is_stopped` says so.
    fn rebuild_indexes(&self, is_stopped: &dyn Fn() -> bool) -> Stored<()>;

    fn builds(&self) -> Stored<Vec<Build>>;
    fn has_tables(&self, build: &Build) -> Stored<bool>;
    /// Makes empty tables, in place of the projection's live or next build.
    fn create_build(&self, projector: &Projector, is_live: bool) -> Stored<Build>;
    /// Writes rows together with the checkpoint that they lead to. `events` are those that they were made of.
    fn advance_build(&self, build: &Build, changes: &[RowChanges], events: &[TimedEvent]) -> Stored<()>;
    /// Puts the next build in the live one's place.
    fn promote_build(&self, projector: &Projector, build: &Build) -> Stored<()>;
    /// Whether tables that a build has replaced are left over, because dropping them would have held the lock too long.
    fn has_discarded(&self) -> Stored<bool>;
    /// Deletes about so many of their rows.
    fn sweep_discarded(&self, rows: u64) -> Stored<()>;
    fn select(&self, build: &Build, select: &Select) -> Stored<Vec<Vec<Cell>>>;
    /// Like `select`, without holding the rows in memory.
    fn scan(&self, build: &Build, select: &Select, visit: &mut dyn FnMut(Vec<Cell>) -> ControlFlow<()>) -> Stored<()>;
    /// How many rows `select` would give without its limit and offset.
    fn count(&self, build: &Build, select: &Select) -> Stored<u64>;
    /// The rows that have one of these keys, which all differ. They come in any order.
    fn rows_with_keys(&self, build: &Build, table: &Table, keys: &[Vec<Cell>]) -> Stored<Vec<Vec<Cell>>> {
        keys.iter()
            .filter_map(|key| self.select(build, &Select::by_key(*table, key)).map(|mut rows| rows.pop()).transpose())
            .collect()
    }

    /// Each durable consumer's name, and the last entry that it has acknowledged.
    fn consumers(&self) -> Stored<BTreeMap<String, Mark>>;
    /// Without a mark, forgets the consumer.
    fn save_consumer(&self, name: &str, mark: Option<Mark>) -> Stored<()>;
}

/// One set of a projection's tables, with its checkpoint.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Build {
    pub name: String,
    /// Tells it from the builds before and after it.
    pub id: u64,
    /// Queries read the live build. A rebuild fills the next one beside it.
    pub is_live: bool,
    pub version: u32,
    pub position: Position,
    pub tables: Vec<String>,
    /// Those of the tables that have tallies, by which their rows are counted without being read.
    pub tallied: Vec<String>,
    /// Whether its one table has a row for each event, and stores only what the log does not.
    pub is_joined: bool,
    /// Whether its rows were made of events with their secrets.
    pub is_private: bool,
    /// Why the entry after `position` could not be handled.
    pub stall: Option<String>,
    /// A program that knows one of these types in this schema would derive other rows, and so builds it anew.
    pub unknown: BTreeSet<(String, u32)>,
}

/// The highest versions in a log, by which a program learns that it is outdated without reading the log.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Versions {
    /// The rules version, by type of command. An activated one is under its stream, such as `_rules/duel`.
    pub rules: BTreeMap<String, u32>,
    /// The schema, by type of event.
    pub schemas: BTreeMap<String, u32>,
}

impl Versions {
    pub fn note(&mut self, entry: &Entry) {
        raise(&mut self.rules, entry.command_type(), entry.rules);
        if let Some(Activate { rules, version }) = Activate::in_entry(entry) {
            raise(&mut self.rules, StreamId::from(rules).as_str(), version);
        }
        for event in &entry.events {
            raise(&mut self.schemas, &event.event_type, event.schema);
        }
    }
}

fn raise(highest: &mut BTreeMap<String, u32>, name: &str, version: u32) {
    match highest.get_mut(name) {
        Some(known) => *known = version.max(*known),
        None => {
            highest.insert(name.to_owned(), version);
        }
    }
}
