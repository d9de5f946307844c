//! One step of one read model. Its handlers run without the lock, which is taken only to write what they made.

use turnlog_core::{
    Position, ProjectionError, Table,
    runtime::{
        Batch, Cell, Projector,
        store::{Access, Build, EventPage, Stored, TimedEvent, Transaction},
    },
};

use super::{
    ReadModels,
    builds::{Builds, Need},
    lookups::Lookups,
};
use crate::{Error, retry_conflicts};

/// Many entries a step let one write to a page serve many rows. Too many would keep the lock from commands for too long.
const ENTRIES_PER_STEP: u64 = 32_768;

/// Why a step is taken.
#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    /// Nobody waits for the rows, so events that another program knows better are left to that program.
    Follow,
    Query,
    /// Only this build, or one that was begun after it, will do.
    Rebuild(&'a Build),
}

pub(super) fn commit(transaction: Box<dyn Transaction + '_>) -> Stored<()> {
    Ok(transaction.commit()?)
}

impl ReadModels {
    /// Gives the position that it has come to, or nothing if there was nothing left to do.
    pub(super) fn step(
        &self,
        projector: &Projector,
        target: Position,
        purpose: Purpose<'_>,
    ) -> Result<Option<Position>, Error> {
        retry_conflicts(|| self.try_step(projector, target, purpose))
    }

    fn try_step(
        &self,
        projector: &Projector,
        target: Position,
        purpose: Purpose<'_>,
    ) -> Result<Option<Position>, Error> {
        let reading = self.store.begin(Access::Read)?;
        let seen = Builds::of(&*reading, &self.registry, projector)?;
        let unchanged = |now: &Builds<'_>| (&now.live, &now.next) == (&seen.live, &seen.next);
        let since = if let Purpose::Rebuild(build) = purpose { Some(build) } else { None };
        match seen.need(&*reading, target, since)? {
            Need::Nothing => Ok(None),
            Need::Create { is_live } => {
                drop(reading);
                self.write_if(projector, unchanged, |writing| writing.create_build(projector, is_live).map(drop))?;
                Ok(Some(Position::ZERO))
            }
            Need::Promote(next) => {
                drop(reading);
                self.write_if(
                    projector,
                    |now| now.next.as_ref() == Some(&next),
                    |writing| writing.promote_build(&next),
                )?;
                Ok(Some(next.position))
            }
            Need::Advance(build) => {
                let page = self.next_page(&*reading, projector, &build, target.min(seen.head), purpose)?;
                if matches!(purpose, Purpose::Follow) && page.through == build.position {
                    return Ok(None);
                }
                let (advanced, batch) = self.project(&*reading, projector, &build, page)?;
                drop(reading);
                self.save(projector, &build, advanced, &batch).map(Some)
            }
        }
    }

    fn save(&self, projector: &Projector, before: &Build, after: Build, batch: &Batch) -> Result<Position, Error> {
        if after != *before {
            let unmoved = |now: &Builds<'_>| now.live.iter().chain(&now.next).any(|stored| stored == before);
            self.write_if(projector, unmoved, |writing| writing.advance_build(&after, &batch.changes))?;
            if let Some(cause) = &after.stall {
                tracing::warn!(projection = projector.name, position = after.position.next().get(), cause, "stalled");
            }
        }
        match after.stall {
            Some(cause) => Err(Error::Stalled { projection: after.name, position: after.position.next(), cause }),
            None => Ok(after.position),
        }
    }

    /// A compare-and-set. If another process came first, nothing is written, and the next step starts from its work.
    fn write_if(
        &self,
        projector: &Projector,
        holds: impl FnOnce(&Builds<'_>) -> bool,
        write: impl FnOnce(&dyn Transaction) -> Stored<()>,
    ) -> Stored<()> {
        let writing = self.store.begin(Access::Derive(projector.name))?;
        if !holds(&Builds::of(&*writing, &self.registry, projector)?) {
            return Ok(());
        }
        write(&*writing)?;
        commit(writing)
    }

    fn next_page(
        &self,
        reading: &dyn Transaction,
        projector: &Projector,
        build: &Build,
        until: Position,
        purpose: Purpose<'_>,
    ) -> Stored<EventPage> {
        // An entry that has failed mostly fails again, and is tried every second.
        let entries = if build.stall.is_some() { 1 } else { ENTRIES_PER_STEP };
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

    /// The build after the events of `page`, and the rows that take it there. It stops before an entry that fails.
    fn project(
        &self,
        reading: &dyn Transaction,
        projector: &Projector,
        build: &Build,
        mut page: EventPage,
    ) -> Stored<(Build, Batch)> {
        let mut advanced = Build { position: page.through, stall: None, ..build.clone() };
        loop {
            match self.handle(reading, projector, build, &page.events)? {
                Ok(mut batch) => {
                    advanced.unknown.append(&mut batch.unknown);
                    return Ok((advanced, batch));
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
        reading: &dyn Transaction,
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
