//! Runs a projection's handlers over a stretch of the log. It writes nothing.

use turnlog_core::{
    Position, ProjectionError, Table,
    runtime::{
        Batch, Cell, Projector,
        store::{Build, EventPage, Stored, TimedEvent, Transaction},
    },
};

use super::{ReadModels, lookups::Lookups, step::Purpose};

/// Many entries a step let one write to a page serve many rows. Too many would keep the lock from commands for too long.
const ENTRIES_PER_STEP: u64 = 20_000;
const ENTRIES_PER_STEP_OF_A_REBUILD: u64 = 40_000;

/// The rows that take a build from one checkpoint to a later one.
pub(super) struct Stretch {
    pub(super) before: Build,
    pub(super) after: Build,
    pub(super) batch: Batch,
}

impl ReadModels {
    pub(super) fn next_page(
        &self,
        reading: &dyn Transaction,
        projector: &Projector,
        build: &Build,
        until: Position,
        purpose: Purpose<'_>,
    ) -> Stored<EventPage> {
        let entries = match purpose {
            // An entry that has failed mostly fails again, and is tried every second.
            _ if build.stall.is_some() => 1,
            Purpose::Rebuild(_) => ENTRIES_PER_STEP_OF_A_REBUILD,
            Purpose::Follow | Purpose::Query => ENTRIES_PER_STEP,
        };
        let mut page = reading.events(&projector.wanted, build.position, until, entries)?;
        let spoils = |event: &&TimedEvent| projector.would_spoil(&self.registry, event.logged().event, &build.unknown);
        if matches!(purpose, Purpose::Follow)
            && let Some(position) = page.events.iter().find(spoils).map(|event| event.position)
        {
            page.events.retain(|event| event.position < position);
            page.through = position.previous();
        }
        Ok(page)
    }

    /// It stops before an entry that fails.
    pub(super) fn project(
        &self,
        reading: Option<&dyn Transaction>,
        projector: &Projector,
        build: Build,
        mut page: EventPage,
    ) -> Stored<Stretch> {
        let mut advanced = Build { position: page.through, stall: None, ..build.clone() };
        loop {
            match self.handle(reading, projector, &build, &page.events)? {
                Ok(mut batch) => {
                    advanced.unknown.append(&mut batch.unknown);
                    return Ok(Stretch { before: build, after: advanced, batch });
                }
                // The batch holds part of the failed entry, so it is made again without it.
                Err((position, cause)) => {
                    page.events.retain(|event| event.position < position);
                    (advanced.position, advanced.stall) = (position.previous(), Some(cause.to_string()));
                }
            }
        }
    }

    fn handle(
        &self,
        reading: Option<&dyn Transaction>,
        projector: &Projector,
        build: &Build,
        events: &[TimedEvent],
    ) -> Stored<Result<Batch, (Position, ProjectionError)>> {
        let mut lookups = Lookups::new(reading, build);
        loop {
            let mut batch = projector.new_batch();
            let stored = |table: &Table, key: &[Cell]| lookups.row(table, key);
            let handled = events.iter().try_for_each(|event| {
                let handled = projector.project(&self.registry, &event.logged(), &mut batch, &stored);
                handled.or_else(|cause| if lookups.is_wanting() { Ok(()) } else { Err((event.position, cause)) })
            });
            if !lookups.fetch_wanted()? {
                return Ok(handled.map(|()| batch));
            }
        }
    }
}
