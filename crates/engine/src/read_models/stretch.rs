//! Runs a projection's handlers over a stretch of the log. It writes nothing.

use turnlog_core::{Position, ProjectionError, Table};
use turnlog_runtime::{
    Cell, Projected, Projector, RowChanges,
    store::{Build, EventPage, Stored, TimedEvent, Transaction},
};

use super::{ReadModels, lookups::Lookups, step::Purpose, throttle::Allowance};
use crate::Error;

/// A step ends with the entry that takes its rows past this size.
const BYTES_PER_STEP: usize = 16 * 1024 * 1024;

/// The rows that take a build from one checkpoint to a later one.
pub(super) struct Stretch {
    pub(super) before: Build,
    pub(super) after: Build,
    pub(super) projected: Projected,
    /// Those that the rows were made of.
    pub(super) events: Vec<TimedEvent>,
}

impl Stretch {
    /// A wrong checkpoint would make every later query wrong in silence, so the runner stops instead.
    pub(super) fn check_invariants(&self, until: Position) -> Result<(), Error> {
        let Self { before, after, projected, .. } = self;
        let broken = if (&after.name, after.id, after.is_live) != (&before.name, before.id, before.is_live) {
            "would save its rows to another build"
        } else if after.position < before.position || after.position > until {
            "would move its checkpoint back, or past its goal"
        } else if after.position == before.position && projected.changes.iter().any(|rows| !rows.is_empty()) {
            "would change rows without moving its checkpoint"
        } else {
            return Ok(());
        };
        Err(Error::Defect(format!("a step of the read model `{}` {broken}", before.name)))
    }
}

impl ReadModels {
    pub(super) fn next_page(
        &self,
        reading: &dyn Transaction,
        projector: &Projector,
        build: &Build,
        until: Position,
        purpose: Purpose<'_>,
        allowance: Allowance,
    ) -> Stored<EventPage> {
        // An entry that has failed mostly fails again, and is tried every second.
        let entries = if build.stall.is_some() { 1 } else { allowance.entries };
        let mut page = reading.events(&projector.wanted, build.position, until, entries)?;
        let spoils = |event: &&TimedEvent| projector.would_spoil(&self.registry, event.logged().event, &build.unknown);
        if matches!(purpose, Purpose::Follow)
            && let Some(position) = page.events.iter().find(spoils).map(|event| event.position)
        {
            end_before(&mut page, position);
        }
        Ok(page)
    }

    /// Runs the handlers over `page`. If an entry fails, the stretch ends before it and records the stall.
    pub(super) fn project(
        &self,
        reading: Option<&dyn Transaction>,
        projector: &Projector,
        build: Build,
        mut page: EventPage,
        allowance: Allowance,
    ) -> Stored<Stretch> {
        let mut failure: Option<(Position, ProjectionError)> = None;
        loop {
            match self.handle(reading, projector, &build, &mut page, allowance)? {
                Ok(mut projected) => {
                    // A step that was cut short has not come to the entry that fails.
                    let failure = failure.filter(|(position, _)| position.previous() == page.through);
                    let stall = failure.map(|(_, cause)| cause.to_string());
                    let mut after = Build { position: page.through, stall, ..build.clone() };
                    after.unknown.append(&mut projected.unknown);
                    return Ok(Stretch { before: build, after, projected, events: page.events });
                }
                // The rows hold part of the failed entry, so they are made again without it.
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
        allowance: Allowance,
    ) -> Stored<Result<Projected, (Position, ProjectionError)>> {
        let mut lookups = Lookups::new(reading, build);
        loop {
            let mut projected = projector.nothing_projected();
            let stored = |table: &Table, key: &[Cell]| lookups.row(table, key);
            let (mut handled, mut left_over) = (Ok(()), None);
            for entry in page.events.chunk_by(|one, next| one.position == next.position) {
                let total = |size: fn(&RowChanges) -> usize| projected.changes.iter().map(size).sum::<usize>();
                let is_full = total(RowChanges::len) >= allowance.rows || total(RowChanges::bytes) > BYTES_PER_STEP;
                if is_full || lookups.is_full() {
                    left_over = entry.first().map(|event| event.position);
                    break;
                }
                for event in entry {
                    // A handler that was put off has not failed: it runs again once its rows are fetched.
                    if let Err(cause) = projector.project(&self.registry, &event.logged(), &mut projected, &stored)
                        && !lookups.is_wanting()
                    {
                        handled = Err((event.position, cause));
                        break;
                    }
                }
                if handled.is_err() {
                    break;
                }
            }
            if let Some(position) = left_over {
                end_before(page, position);
            }
            if !lookups.fetch_wanted()? {
                return Ok(handled.map(|()| projected));
            }
        }
    }
}

fn end_before(page: &mut EventPage, position: Position) {
    page.events.retain(|event| event.position < position);
    page.through = position.previous();
}

#[cfg(test)]
mod tests {
    use turnlog_core::{Plan, Projection};

    use super::*;

    struct Nothing;

    impl Projection for Nothing {
        const NAME: &'static str = "nothing";
        const VERSION: u32 = 1;

        fn plan(_: &mut Plan) {}
    }

    fn build(id: u64, position: u64) -> Build {
        let (tables, tallied, is_joined, is_private, stall, unknown) = Default::default();
        Build {
            name: "nothing".to_owned(),
            id,
            is_live: true,
            version: 1,
            position: position.into(),
            tables,
            tallied,
            is_joined,
            is_private,
            stall,
            unknown,
        }
    }

    #[test]
    fn a_step_stays_with_its_build_and_between_its_checkpoint_and_its_goal() {
        let holds = |after| {
            let projected = Projector::of::<Nothing>().nothing_projected();
            let stretch = Stretch { before: build(1, 5), after, projected, events: Vec::new() };
            stretch.check_invariants(9.into()).is_ok()
        };
        assert!(holds(build(1, 5)) && holds(build(1, 9)));
        assert!(!holds(build(1, 4)) && !holds(build(1, 10)) && !holds(build(2, 6)));
    }
}
