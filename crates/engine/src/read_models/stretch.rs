//! Runs a projection's handlers over a stretch of the log. It writes nothing.

use turnlog_core::{Position, ProjectionError, Table};
use turnlog_runtime::{
    Cell, Projected, Projector, RowChanges,
    store::{Build, EventPage, Stored, TimedEvent, Transaction},
};

use super::{ReadModels, lookups::Lookups, step::Purpose};

/// Many entries a step let one write to a page serve many rows. Too many would keep the lock from commands for too long.
const ENTRIES_PER_STEP: u64 = 20_000;
const ENTRIES_PER_STEP_OF_A_REBUILD: u64 = 40_000;

/// A step ends with the entry that takes its rows past this size.
const BYTES_PER_STEP: usize = 16 * 1024 * 1024;

/// The rows that take a build from one checkpoint to a later one.
pub(super) struct Stretch {
    pub(super) before: Build,
    pub(super) after: Build,
    pub(super) batch: Projected,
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
            end_before(&mut page, position);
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
        let mut failure: Option<(Position, ProjectionError)> = None;
        loop {
            match self.handle(reading, projector, &build, &mut page)? {
                Ok(mut batch) => {
                    // A step that was cut short has not come to the entry that fails.
                    let failure = failure.filter(|(position, _)| position.previous() == page.through);
                    let stall = failure.map(|(_, cause)| cause.to_string());
                    let mut after = Build { position: page.through, stall, ..build.clone() };
                    after.unknown.append(&mut batch.unknown);
                    return Ok(Stretch { before: build, after, batch });
                }
                // The batch holds part of the failed entry, so it is made again without it.
                Err((position, cause)) => {
                    end_before(&mut page, position);
                    failure = Some((position, cause));
                }
            }
        }
    }

    /// Cuts `page` short if its rows grow too large.
    fn handle(
        &self,
        reading: Option<&dyn Transaction>,
        projector: &Projector,
        build: &Build,
        page: &mut EventPage,
    ) -> Stored<Result<Projected, (Position, ProjectionError)>> {
        let mut lookups = Lookups::new(reading, build);
        loop {
            let mut batch = projector.nothing_projected();
            let stored = |table: &Table, key: &[Cell]| lookups.row(table, key);
            let (mut handled, mut left_over) = (Ok(()), None);
            for entry in page.events.chunk_by(|one, next| one.position == next.position) {
                if lookups.is_full() || batch.changes.iter().map(RowChanges::bytes).sum::<usize>() > BYTES_PER_STEP {
                    left_over = entry.first().map(|event| event.position);
                    break;
                }
                handled = entry.iter().try_for_each(|event| {
                    let handled = projector.project(&self.registry, &event.logged(), &mut batch, &stored);
                    handled.or_else(|cause| if lookups.is_wanting() { Ok(()) } else { Err((event.position, cause)) })
                });
                if handled.is_err() {
                    break;
                }
            }
            if let Some(position) = left_over {
                end_before(page, position);
            }
            if !lookups.fetch_wanted()? {
                return Ok(handled.map(|()| batch));
            }
        }
    }
}

fn end_before(page: &mut EventPage, position: Position) {
    page.events.retain(|event| event.position < position);
    page.through = position.previous();
}
