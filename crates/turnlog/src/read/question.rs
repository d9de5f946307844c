//! What typed queries and queries by a table's name have in common.

use std::{io, ops::ControlFlow, time::Instant};

use turnlog_core::erased::{Clause, Operand, PersonalValues};
use turnlog_runtime::{
    Cell, Select, SelectError, TableType, cells,
    store::{Build, Stored, Transaction, values_for},
};

use super::{Page, Ranked};
use crate::{Error, Invalid, World};

/// Makes a row of its cells.
pub(super) type ReadRow<R> = fn(&TableType, &[Cell], &PersonalValues) -> Result<R, Invalid>;

/// How many rows of a long query have their personal values read at once.
const ROWS_AT_ONCE: u64 = 8192;

/// A query that fits its table, and that its caller may ask.
pub(super) struct Question<R> {
    world: World,
    projection: &'static str,
    known: TableType,
    select: Select,
    is_hosts: bool,
    read_row: ReadRow<R>,
}

/// The clauses that choose rows and their order, without those that choose a page of them.
pub(super) fn unpaged(mut clauses: Vec<Clause>) -> Vec<Clause> {
    clauses.retain(|clause| !matches!(clause, Clause::Offset(_) | Clause::After(_)));
    clauses.push(Clause::Limit(0));
    clauses
}

/// Like [`unpaged`], without the order too.
pub(super) fn unordered(mut clauses: Vec<Clause>) -> Vec<Clause> {
    clauses.retain(|clause| !matches!(clause, Clause::Order { .. }));
    unpaged(clauses)
}

impl<R: Send + 'static> Question<R> {
    pub(super) fn new(world: &World, table: &str, clauses: Vec<Clause>, read_row: ReadRow<R>) -> Result<Self, Error> {
        let found = world.engine().registry().table(table);
        let granted = found.as_ref().map(|(projector, _)| projector.readers_of(table)).unwrap_or_default();
        // This comes first, since the error for an unknown table names the others.
        let is_hosts = SelectError::unless_granted(table, &granted, &clauses)?.is_empty();
        let (projector, &known) = found?;
        let select = Select::new(&known, &granted, clauses)?;
        Ok(Self { world: world.clone(), projection: projector.name, known, select, is_hosts, read_row })
    }

    pub(super) async fn rows(self) -> Result<Vec<R>, Error> {
        self.ask(|question, reading, build| question.read_rows(reading, &reading.select(build, &question.select)?))
            .await
    }

    pub(super) async fn page(self) -> Result<Page<R>, Error> {
        self.ask(|question, reading, build| {
            let select = &question.select;
            // One more row tells whether there is another page.
            let longer = Select { limit: select.limit.map(|limit| limit.saturating_add(1)), ..select.clone() };
            let mut rows = reading.select(build, &longer)?;
            let has_more = Some(rows.len() as u64) == longer.limit && rows.pop().is_some();
            let cursor = rows.last().filter(|_| has_more).map(|last| select.cursor_after(last));
            Ok(question.read_rows(reading, &rows)?.map(|rows| Page { rows, cursor }))
        })
        .await
    }

    pub(super) async fn count(self) -> Result<u64, Error> {
        self.ask(|question, reading, build| reading.count(build, &question.select).map(Ok)).await
    }

    pub(super) async fn rank(self, key: Vec<(String, Operand)>) -> Result<Option<Ranked<R>>, Error> {
        let one = self.select.narrowed_to(&self.known, key)?;
        self.ask(move |question, reading, build| {
            let Some(row) = reading.select(build, &one)?.pop() else { return Ok(Ok(None)) };
            let rank = reading.count(build, &question.select.before(&row))? + 1;
            let rows = question.read_rows(reading, &[row])?;
            Ok(rows.map(|mut rows| rows.pop().map(|row| Ranked { rank, row })))
        })
        .await
    }

    pub(super) async fn for_each(
        self,
        mut visit: impl FnMut(R) -> io::Result<()> + Send + 'static,
    ) -> Result<(), Error> {
        self.ask(move |question, reading, build| {
            let mut visited = None;
            let scanned = question.scan(reading, build, &mut |row| {
                let outcome = visited.insert(row.and_then(|row| Ok(visit(row)?)));
                if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            match visited {
                // Another try would hand the first rows over again.
                Some(visited) => Ok(visited.and(scanned.map_err(Error::from))),
                None => scanned.map(Ok),
            }
        })
        .await
    }

    /// Nothing else can be read during a scan. So it ends at the first row with a personal value, and the rest come in pages.
    fn scan(
        &self,
        reading: &dyn Transaction,
        build: &Build,
        visit: &mut dyn FnMut(Result<R, Error>) -> ControlFlow<()>,
    ) -> Stored<()> {
        let (mut page, mut left) = (Vec::new(), self.select.limit.unwrap_or(u64::MAX));
        reading.scan(build, &self.select, &mut |row| {
            left = left.saturating_sub(1);
            if cells::handles(&self.known.table, &row).is_empty() {
                return visit(self.read(&row, &PersonalValues::default()));
            }
            page.push(row);
            ControlFlow::Break(())
        })?;
        while let Some(last) = page.last() {
            let values = self.values_in(reading, &page)?;
            if page.iter().try_for_each(|row| visit(self.read(row, &values))).is_break() {
                break;
            }
            let (after, limit) = (Some(self.select.place_of(last)), Some(left.min(ROWS_AT_ONCE)));
            page = reading.select(build, &Select { after, limit, offset: 0, ..self.select.clone() })?;
            left = left.saturating_sub(page.len() as u64);
        }
        Ok(())
    }

    /// `read` is tried again after a failure of the store, but not after the inner error.
    async fn ask<T: Send + 'static>(
        self,
        mut read: impl FnMut(&Self, &dyn Transaction, &Build) -> Stored<Result<T, Error>> + Send + 'static,
    ) -> Result<T, Error> {
        let (world, is_hosts, asked) = (self.world.clone(), self.is_hosts, Instant::now());
        let answer = world.derive(self.projection, move |engine| {
            let projector = engine.registry().projector(self.projection)?;
            let timeout = engine.settings().query_timeout;
            engine.read_models().query(projector, asked, timeout, |reading, build| read(&self, reading, build))?
        });
        answer.await.map_err(|mut error| {
            // Only the host gets the cause: a projection's error may quote a secret, or another player's row.
            if let Error::Stalled { cause, .. } = &mut error
                && !is_hosts
            {
                "the host is told why".clone_into(cause);
            }
            error
        })
    }

    fn read_rows(&self, reading: &dyn Transaction, rows: &[Vec<Cell>]) -> Stored<Result<Vec<R>, Error>> {
        let values = self.values_in(reading, rows)?;
        Ok(rows.iter().map(|row| self.read(row, &values)).collect())
    }

    fn values_in(&self, reading: &dyn Transaction, rows: &[Vec<Cell>]) -> Stored<PersonalValues> {
        values_for(reading, rows.iter().flat_map(|row| cells::handles(&self.known.table, row)))
    }

    fn read(&self, row: &[Cell], values: &PersonalValues) -> Result<R, Error> {
        let misfit = |cause| Error::Defect(format!("the read model `{}` needs a rebuild: {cause}", self.projection));
        (self.read_row)(&self.known, row, values).map_err(misfit)
    }
}
