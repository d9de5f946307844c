//! The store's traits, in terms of any [`Database`].

use std::{cell::RefCell, collections::BTreeMap, ops::ControlFlow};

use parking_lot::Mutex;
use turnlog_core::{Head, Key, Mark, PlayerId, Position, StreamId, Table, Timestamp, Version};
use turnlog_runtime::{
    Cell, Entry, LoggedEvent, PersonalValue, Projector, RowChanges, Seal, Select, Snapshot, Vocabulary, Wanted,
    store::{
        Access, Build, CommitError, Defect, Derived, Direction, EntryFilter, EntryPage, EventPage, LastSeal, Log,
        Store, Stored, StreamFilter, StreamSummary, TimedEvent, Transaction, Versions,
    },
};

use crate::{
    bookkeeping, builds,
    database::{Database, Dialect, Session},
    entries, personal, seals,
    select::{self, Reading},
    streams,
    tallies::Tally,
    tip::Tip,
    transaction::{PERSONAL, SEALS, Sql},
    versions, vocabularies,
};

/// The tables beside the log and the read models. Opening a world makes those that are missing, unless it only reads.
pub const DERIVED_TABLES: [&str; 7] =
    ["versions", "snapshots", "projections", "consumers", "agenda", "roster", "vocabularies"];

#[derive(Debug)]
pub struct SqlStore<D> {
    database: D,
    /// Only a world that is opened for reading alone can lack any.
    lacks_tables: bool,
    /// Left by the last append, whose commit may have failed. So it holds only while `Session::is_undisturbed`.
    last_tip: Mutex<Option<Tip>>,
}

impl<D: Database> SqlStore<D> {
    pub fn new(database: D) -> Stored<Self> {
        let missing = missing_tables(&*database.begin(Access::Read)?, D::DIALECT)?;
        Ok(Self { database, lacks_tables: !missing.is_empty(), last_tip: Mutex::new(None) })
    }
}

fn missing_tables(session: &dyn Session, dialect: &Dialect) -> Stored<Vec<&'static str>> {
    let tables = session.collect(dialect.table_names, &[], |row| row.text(0))?;
    Ok(DERIVED_TABLES
        .into_iter()
        .chain([SEALS, PERSONAL])
        .filter(|name| tables.iter().all(|table| table != name))
        .collect())
}

impl<D: Database> Store for SqlStore<D> {
    fn begin(&self, access: Access<'_>) -> Stored<Box<dyn Transaction + '_>> {
        let session = self.database.begin(access)?;
        // Another process may migrate the world at any time.
        let missing = if self.lacks_tables { missing_tables(&*session, D::DIALECT)? } else { Vec::new() };
        let left = if access.writes() { self.last_tip.lock().take() } else { None };
        let tip = match left {
            _ if access != Access::Append => None,
            Some(tip) if session.is_undisturbed() => Some(tip),
            _ => Some(Tip::read(&*session)?),
        };
        Ok(Box::new(Sql { session, dialect: D::DIALECT, missing, tip: RefCell::new(tip), last_tip: &self.last_tip }))
    }

    fn on_append(&self, wake: Box<dyn Fn() + Send + Sync>) {
        self.database.on_append(wake);
    }

    fn scrub(&self) -> Stored<()> {
        self.database.scrub()
    }

    fn close(&self) {
        self.database.close();
    }
}

impl Transaction for Sql<'_> {
    fn is_remote(&self) -> bool {
        self.dialect.is_remote
    }

    fn allow_pauses(&self) -> Stored<()> {
        self.session.allow_pauses()
    }

    fn commit(self: Box<Self>) -> Result<(), CommitError> {
        // Left while the lock is held, so that it cannot replace a later one.
        if let Some(tip) = self.tip.take() {
            *self.last_tip.lock() = Some(tip);
        }
        self.session.commit()
    }
}

impl Log for Sql<'_> {
    fn head(&self) -> Stored<Head> {
        entries::head(self)
    }

    fn now(&self) -> Stored<Option<Timestamp>> {
        self.session.now()
    }

    fn append(&self, entries: &[&Entry]) -> Stored<()> {
        entries::append(self, entries)?;
        personal::erase(self, entries)?;
        versions::note(self, entries)
    }

    fn entries(&self, filter: &EntryFilter, after: Position, until: Position, limit: u64) -> Stored<EntryPage> {
        entries::page(self, filter, after, until, limit)
    }

    fn entries_with_keys(&self, keys: &[&Key]) -> Stored<Vec<Entry>> {
        entries::with_keys(self, keys)
    }

    fn events(&self, wanted: &Wanted, after: Position, until: Position, limit: u64) -> Stored<EventPage> {
        streams::wanted_events(self, wanted, after, until, limit)
    }

    fn visit_streams(
        &self,
        streams: &[(StreamId, Version)],
        until: Position,
        visit: &mut dyn FnMut(&LoggedEvent<'_>),
    ) -> Stored<()> {
        streams::visit(self, streams, until, visit)
    }

    fn streams(&self, filter: &StreamFilter) -> Stored<Vec<StreamSummary>> {
        streams::list(self, filter)
    }

    fn times(
        &self,
        after: Position,
        until: Position,
        direction: Direction,
        limit: u64,
    ) -> Stored<Vec<(Position, Timestamp)>> {
        entries::times(self, after, until, direction, limit)
    }

    fn add_seals(&self, added: &[Seal]) -> Stored<()> {
        seals::add(self, added)
    }

    fn seals(&self, after: Position, until: Position, limit: u64) -> Stored<Vec<Seal>> {
        seals::between(self, after, until, limit)
    }

    fn last_seal(&self) -> Stored<Option<LastSeal>> {
        seals::last(self)
    }

    fn add_personal(&self, values: &[PersonalValue]) -> Stored<()> {
        personal::add(self, values)
    }

    fn personal_at(&self, positions: &[Position]) -> Stored<Vec<PersonalValue>> {
        personal::at(self, positions)
    }

    fn personal_of(&self, player: &PlayerId) -> Stored<Vec<PersonalValue>> {
        personal::of(self, player)
    }

    fn inspect_log(&self) -> Stored<Vec<Defect>> {
        Ok([entries::inspect(self)?, seals::inspect(self, self.head()?.position())?].concat())
    }
}

impl Derived for Sql<'_> {
    fn snapshots(&self, streams: &[&StreamId]) -> Stored<Vec<Snapshot>> {
        bookkeeping::snapshots_of(self, streams)
    }

    fn snapshots_after(&self, stream: Option<&StreamId>, limit: u64) -> Stored<Vec<Snapshot>> {
        bookkeeping::snapshots_after(self, stream, limit)
    }

    fn save_snapshots(&self, snapshots: &[Snapshot]) -> Stored<()> {
        bookkeeping::save_snapshots(self, snapshots)
    }

    fn delete_snapshots(&self) -> Stored<()> {
        self.session.execute("DELETE FROM snapshots", &[])
    }

    fn versions(&self) -> Stored<Versions> {
        versions::stored(self)
    }

    fn derive_versions(&self) -> Stored<Versions> {
        versions::derive(self)
    }

    fn vocabulary(&self, rule_set: &str, version: u32) -> Stored<Option<Vocabulary>> {
        vocabularies::find(self, rule_set, version)
    }

    fn save_vocabularies(&self, all: &[Vocabulary]) -> Stored<()> {
        vocabularies::save(self, all)
    }

    fn inspect_indexes(&self) -> Stored<Vec<String>> {
        self.session.inspect_indexes()
    }

    fn rebuild_indexes(&self, is_stopped: &dyn Fn() -> bool) -> Stored<()> {
        self.session.rebuild_indexes(is_stopped)
    }

    fn builds(&self) -> Stored<Vec<Build>> {
        builds::all(self)
    }

    fn has_tables(&self, build: &Build) -> Stored<bool> {
        builds::has_tables(self, build)
    }

    fn create_build(&self, projector: &Projector, is_live: bool) -> Stored<Build> {
        builds::create(self, projector, is_live)
    }

    fn advance_build(&self, build: &Build, changes: &[RowChanges], events: &[TimedEvent]) -> Stored<()> {
        builds::advance(self, build, changes, events)
    }

    fn promote_build(&self, projector: &Projector, build: &Build) -> Stored<()> {
        builds::promote(self, projector, build)
    }

    fn has_discarded(&self) -> Stored<bool> {
        self.session.has_discarded()
    }

    fn sweep_discarded(&self, rows: u64) -> Stored<()> {
        self.session.sweep_discarded(rows)
    }

    fn select(&self, build: &Build, select: &Select) -> Stored<Vec<Vec<Cell>>> {
        let table_name = &builds::table_name(build.is_live, select.table.name);
        Reading { table_name, columns: select.table.columns, select }.collect(self)
    }

    fn scan(&self, build: &Build, select: &Select, visit: &mut dyn FnMut(Vec<Cell>) -> ControlFlow<()>) -> Stored<()> {
        let table_name = &builds::table_name(build.is_live, select.table.name);
        Reading { table_name, columns: select.table.columns, select }.visit(self, true, visit)
    }

    fn count(&self, build: &Build, select: &Select) -> Stored<u64> {
        let table_name = &builds::table_name(build.is_live, select.table.name);
        match select.serving_ordering().filter(|_| builds::is_tallied(build, &select.table)) {
            Some((number, order)) => Tally::new(self, table_name, select.table, number, order).count(select),
            None => select::count(self, table_name, select),
        }
    }

    fn rows_with_keys(&self, build: &Build, table: &Table, keys: &[Vec<Cell>]) -> Stored<Vec<Vec<Cell>>> {
        select::with_keys(self, &builds::table_name(build.is_live, table.name), table, keys)
    }

    fn consumers(&self) -> Stored<BTreeMap<String, Mark>> {
        bookkeeping::consumers(self)
    }

    fn save_consumer(&self, name: &str, mark: Option<Mark>) -> Stored<()> {
        bookkeeping::save_consumer(self, name, mark)
    }
}
