//! The stored rows that a projection's handlers ask for.
//!
//! On a server each would cost a round trip. So the handlers are first run with the answer "not yet", which shows what
//! they want; that is fetched at once, and they run again.

use std::{
    cell::{OnceCell, RefCell},
    collections::{BTreeMap, BTreeSet},
};

use turnlog_core::{Position, ProjectionError, Table};
use turnlog_runtime::{
    Cell, Select, cells,
    store::{Build, StorageError, StorageErrorKind, Stored, Transaction},
};

/// How often lookups are fetched in bulk. A handler stops at its first missing row, so each round uncovers one more
/// lookup for each event. Any that remain are made one by one.
const ROUNDS: usize = 3;

/// Bounds a round's memory by a count of rows, since their size is not known until they are fetched.
const ROWS_PER_ROUND: usize = 4096;

type Key = Vec<Cell>;
type Row = Vec<Cell>;

pub(super) struct Lookups<'a> {
    /// `None` while working ahead, when the previous step's rows are still being written.
    reading: Option<&'a dyn Transaction>,
    build: &'a Build,
    rounds_left: usize,
    fetched: BTreeMap<&'static str, BTreeMap<Key, Option<Row>>>,
    wanted: RefCell<BTreeMap<&'static str, (Table, BTreeSet<Key>)>>,
    /// The database's failure is not the projection's, and must not be recorded as a stall.
    failure: OnceCell<StorageError>,
}

impl<'a> Lookups<'a> {
    pub(super) fn new(reading: Option<&'a dyn Transaction>, build: &'a Build) -> Self {
        let rounds_left = if reading.is_some_and(|reading| reading.is_remote()) { ROUNDS } else { 0 };
        let (fetched, wanted, failure) = Default::default();
        Self { reading, build, rounds_left, fetched, wanted, failure }
    }

    pub(super) fn row(&self, table: &Table, key: &[Cell]) -> Result<Option<Row>, ProjectionError> {
        if self.build.position == Position::ZERO {
            return Ok(None);
        }
        if let Some(row) = self.fetched.get(table.name).and_then(|rows| rows.get(key)) {
            return Ok(row.clone());
        }
        if self.rounds_left > 0 {
            self.wanted.borrow_mut().entry(table.name).or_insert((*table, BTreeSet::new())).1.insert(key.to_vec());
            return Err(ProjectionError::new("the row has not been fetched yet"));
        }
        match self.reading().and_then(|reading| reading.select(self.build, &Select::by_key(*table, key))) {
            Ok(mut rows) => Ok(rows.pop()),
            Err(cause) => Err(ProjectionError::new(self.failure.get_or_init(|| cause))),
        }
    }

    fn reading(&self) -> Stored<&'a dyn Transaction> {
        self.reading.ok_or_else(|| StorageError::new(StorageErrorKind::Other, "the earlier rows are not stored yet"))
    }

    /// Whether a handler has asked for a row that is not fetched yet. If so, this round's output is thrown away.
    pub(super) fn is_wanting(&self) -> bool {
        !self.wanted.borrow().is_empty()
    }

    /// Whether this round should take no further entry.
    pub(super) fn is_full(&self) -> bool {
        self.wanted.borrow().values().map(|(_, keys)| keys.len()).sum::<usize>() >= ROWS_PER_ROUND
    }

    /// Ends a round by fetching the rows that handlers asked for. Tells whether there were any, so that another round
    /// is needed.
    pub(super) fn fetch_wanted(&mut self) -> Stored<bool> {
        if let Some(cause) = self.failure.take() {
            return Err(cause);
        }
        let was_wanting = self.is_wanting();
        for (table, keys) in self.wanted.take().into_values() {
            let keys = Vec::from_iter(keys);
            let rows = self.reading()?.rows_with_keys(self.build, &table, &keys)?;
            let fetched = self.fetched.entry(table.name).or_default();
            fetched.extend(keys.into_iter().map(|key| (key, None)));
            fetched.extend(rows.into_iter().map(|row| (cells::key_of(&table, &row), Some(row))));
        }
        self.rounds_left = self.rounds_left.saturating_sub(1);
        Ok(was_wanting)
    }
}
