//! A read model as the log gives it, in a scratch database.

use std::{cell::OnceCell, collections::BTreeSet};

use turnlog_core::{Position, ProjectionError, Table};
use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::{
    Cell, Projected, Projector, Registry, Select,
    store::{Access, Build, EventPage, StorageError, Store, Transaction},
};

const STEP_ENTRIES: u64 = 16_384;

/// Why a comparison ends early.
pub(super) enum Stop {
    Failed(Error),
    /// This program cannot tell what the rows should be, and says why.
    Underivable(String),
    /// A stored table could not be read, which may or may not be for damage.
    Unreadable(StorageError),
}

impl<E: Into<Error>> From<E> for Stop {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

/// What every comparison needs.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    pub(crate) store: &'a dyn Store,
    pub(crate) registry: &'a Registry,
    pub(crate) observer: &'a Observer<'a>,
}

pub(super) struct Reference<'a> {
    subject: Subject<'a>,
    projector: &'a Projector,
    /// Never committed: nobody else reads it.
    scratch: &'a dyn Transaction,
    build: Build,
}

impl<'a> Reference<'a> {
    pub(super) fn new(
        subject: Subject<'a>,
        projector: &'a Projector,
        scratch: &'a dyn Transaction,
    ) -> Result<Self, Stop> {
        Ok(Self { subject, projector, scratch, build: scratch.create_build(projector, true)? })
    }

    pub(super) fn select(&self, select: &Select) -> Result<Vec<Vec<Cell>>, Stop> {
        Ok(self.scratch.select(&self.build, select)?)
    }

    /// Brings the rows to the checkpoint of `stored`.
    pub(super) fn move_to(&mut self, stored: &Build) -> Result<(), Stop> {
        // A rebuild that ends meanwhile may put the checkpoint back.
        if stored.position < self.build.position {
            self.build = self.scratch.create_build(self.projector, true)?;
        }
        while self.build.position < stored.position {
            self.step(stored.position, &stored.unknown)?;
            let task = format!("derived: {}", self.projector.name);
            Progress::report(self.subject.observer, &task, self.build.position.get(), Some(stored.position.get()))?;
        }
        Ok(())
    }

    fn step(&mut self, until: Position, unknown_to_builder: &BTreeSet<(String, u32)>) -> Result<(), Stop> {
        let Subject { store, registry, .. } = self.subject;
        let page =
            store.begin(Access::Read)?.events(&self.projector.wanted, self.build.position, until, STEP_ENTRIES)?;
        let failure = OnceCell::new();
        let row = |table: &Table, key: &[Cell]| {
            let rows = self.scratch.select(&self.build, &Select::by_key(*table, key));
            rows.map(|mut rows| rows.pop()).map_err(|cause| ProjectionError::new(failure.get_or_init(|| cause)))
        };
        let projected = project(registry, self.projector, &page, &row, unknown_to_builder);
        if let Some(cause) = failure.into_inner() {
            return Err(cause.into());
        }
        let batch = projected?;
        self.build.position = page.through;
        Ok(self.scratch.advance_build(&self.build, &batch.changes, &page.events)?)
    }
}

type FindRow<'a> = dyn Fn(&Table, &[Cell]) -> Result<Option<Vec<Cell>>, ProjectionError> + 'a;

/// The rows that `page` gives. `row` looks up those of earlier pages.
pub(super) fn project(
    registry: &Registry,
    projector: &Projector,
    page: &EventPage,
    row: &FindRow<'_>,
    unknown_to_builder: &BTreeSet<(String, u32)>,
) -> Result<Projected, Stop> {
    let mut batch = projector.nothing_projected();
    for event in &page.events {
        let handled = projector.project(registry, &event.logged(), &mut batch, row);
        handled.map_err(|cause| Stop::Underivable(format!("it fails at position {}: {cause}", event.position)))?;
    }
    if let Some((event_type, _)) = batch.unknown.difference(unknown_to_builder).next() {
        return Err(Stop::Underivable(format!(
            "it holds `{event_type}` events, which this program cannot read as its builder did"
        )));
    }
    Ok(batch)
}
