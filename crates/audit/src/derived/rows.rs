//! Compares one table with the reference, while others may be writing to it.
//!
//! No transaction may last as long as reading a whole table takes, so the table is read in ranges, each at the
//! checkpoint that it has just then. They are only digested at first, since that outruns any writer. The reference
//! then visits those checkpoints in turn, and only a range whose digest differs is read again, row by row.

use std::{
    collections::BTreeMap,
    hash::{BuildHasher, RandomState},
};

use turnlog_core::Table;
use turnlog_engine::retry_conflicts;
use turnlog_runtime::{
    Cell, DerivedData, Select, cells,
    store::{Access, Build, StorageErrorKind, Store, Stored, Transaction},
};

use super::reference::{Reference, Stop};
use crate::{Excerpt, Fault, FaultKind, report::Findings};

pub(super) const RANGE_ROWS: u64 = 4096;

pub(super) type Row = Vec<Cell>;
type RowKey = Vec<Cell>;

/// One table of a build in the audited world.
#[derive(Clone, Copy)]
pub(super) struct StoredTable<'a> {
    pub(super) store: &'a dyn Store,
    pub(super) build: &'a Build,
    pub(super) table: Table,
}

/// The rows after one key and up to another, as they stood at one checkpoint.
pub(super) struct KeyRange<'a> {
    of: StoredTable<'a>,
    pub(super) at: Build,
    after: Option<RowKey>,
    /// Nothing if it runs to the table's end.
    through: Option<RowKey>,
    pub(super) rows: u64,
    digest: u64,
}

impl<'a> StoredTable<'a> {
    pub(super) fn name(&self) -> String {
        [if self.build.is_live { "view_" } else { "next_" }, self.table.name].concat()
    }

    fn rows_after(&self, key: &Option<RowKey>) -> Select {
        Select { after: key.clone(), limit: Some(RANGE_ROWS), ..Select::all(self.table) }
    }

    /// The key after which the next range begins. `None` if `rows` are the last, or if a damaged key would not advance
    /// the reading.
    fn next_key(&self, rows: &[Row], after: &Option<RowKey>) -> Option<RowKey> {
        let last = rows.last().filter(|_| rows.len() as u64 == RANGE_ROWS)?;
        Some(cells::key_of(&self.table, last)).filter(|key| Some(key) > after.as_ref())
    }

    /// Its build as `reading` sees it.
    pub(super) fn build_in(&self, reading: &dyn Transaction) -> Stored<Option<Build>> {
        let is_it = |now: &Build| {
            (&now.name, now.is_live, now.version) == (&self.build.name, self.build.is_live, self.build.version)
        };
        Ok(reading.builds()?.into_iter().find(is_it))
    }

    /// The next rows and their checkpoint, or nothing if the build has been promoted or replaced by another version.
    fn read(&self, after: &Option<RowKey>) -> Result<Option<(Build, Vec<Row>)>, Stop> {
        let attempt = || {
            let reading = self.store.begin(Access::Read)?;
            let Some(now) = self.build_in(&*reading)? else { return Ok(Ok(None)) };
            match reading.select(&now, &self.rows_after(after)) {
                Ok(rows) => Ok(Ok(Some((now, rows)))),
                Err(cause) if cause.kind() == StorageErrorKind::Other => Ok(Err(Stop::Unreadable(cause))),
                Err(cause) => Err(cause.into()),
            }
        };
        // On a server, a rebuild can swap the table between the two statements.
        retry_conflicts(attempt)?
    }

    pub(super) fn survey(self, hasher: &RandomState, ranges: &mut Vec<KeyRange<'a>>) -> Result<(), Stop> {
        let mut after = None;
        while let Some((at, rows)) = self.read(&after)? {
            let through = self.next_key(&rows, &after);
            let (digest, rows) = (hasher.hash_one(&rows), rows.len() as u64);
            ranges.push(KeyRange { of: self, at, after, through: through.clone(), rows, digest });
            let Some(key) = through else { break };
            after = Some(key);
        }
        Ok(())
    }

    /// Names the rows that differ, up to the key `end`.
    pub(super) fn report_differences(
        &self,
        stored: &[Row],
        expected: &[Row],
        end: Option<&RowKey>,
        findings: &mut Findings,
    ) {
        let mut pairs: BTreeMap<RowKey, (Vec<&Row>, Option<&Row>)> = BTreeMap::new();
        for row in stored {
            pairs.entry(cells::key_of(&self.table, row)).or_default().0.push(row);
        }
        for row in expected {
            pairs.entry(cells::key_of(&self.table, row)).or_default().1 = Some(row);
        }
        for (key, (stored, expected)) in pairs.iter().filter(|(key, _)| end.is_none_or(|end| *key <= end)) {
            // A key stands twice only in a table that was made anew without its primary key.
            findings.extend(stored.iter().skip(1).map(|extra| self.fault(key, Some(extra), None)));
            let stored = stored.first().copied();
            if stored != *expected {
                findings.add(self.fault(key, stored, *expected));
            }
        }
    }

    fn fault(&self, key: &[Cell], stored: Option<&Row>, expected: Option<&Row>) -> Fault {
        let cause = match (stored, expected) {
            (None, _) => "is missing",
            (_, None) => "does not come from the log",
            _ => "is not what the log gives",
        };
        let (table, key) = (self.name(), cells::to_json(cells::key_columns(&self.table), key));
        let message = format!("the row {key} of `{table}` {cause}");
        let excerpt =
            |row: Option<&Row>| Vec::from_iter(row.map(|row| Excerpt(cells::to_json(self.table.columns, row))));
        Fault {
            row: Some(Excerpt(key)),
            stored: excerpt(stored),
            expected: excerpt(expected),
            ..Fault::repairable(
                FaultKind::WrongReadModel,
                &table,
                DerivedData::ReadModel(self.build.name.clone()),
                message,
            )
        }
    }
}

impl KeyRange<'_> {
    pub(super) fn matches(&self, reference: &mut Reference<'_>, hasher: &RandomState) -> Result<bool, Stop> {
        reference.move_to(&self.at)?;
        Ok(hasher.hash_one(reference.select(&self.of.rows_after(&self.after))?) == self.digest)
    }

    /// Reads it again, and names the rows that differ.
    pub(super) fn explain(&self, reference: &mut Reference<'_>, findings: &mut Findings) -> Result<(), Stop> {
        let Self { of, through, .. } = self;
        let mut after = self.after.clone();
        while let Some((at, stored)) = of.read(&after)? {
            reference.move_to(&at)?;
            let expected = reference.select(&of.rows_after(&after))?;
            // Both lists are complete up to the nearer of their ends.
            let ends = [of.next_key(&stored, &after), of.next_key(&expected, &after), through.clone()];
            let end = ends.into_iter().flatten().min();
            of.report_differences(&stored, &expected, end.as_ref(), findings);
            if end == *through {
                break;
            }
            after = end;
        }
        Ok(())
    }
}
