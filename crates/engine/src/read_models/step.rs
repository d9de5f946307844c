//! One step of one read model. Its handlers run without the lock, which is taken only to write what they made.

use turnlog_core::{
    Position, ProjectionError, Table,
    runtime::{
        Batch, Cell, Projector,
        store::{Access, Build, Stored, TimedEvent, Transaction},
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

pub(super) fn commit(transaction: Box<dyn Transaction + '_>) -> Stored<()> {
    Ok(transaction.commit()?)
}

impl ReadModels {
    /// Gives the position that it has come to, or nothing if there was nothing left to do.
    pub(super) fn step(
        &self,
        projector: &Projector,
        target: Position,
        since: Option<&Build>,
    ) -> Result<Option<Position>, Error> {
        retry_conflicts(|| self.try_step(projector, target, since))
    }

    fn try_step(
        &self,
        projector: &Projector,
        target: Position,
        since: Option<&Build>,
    ) -> Result<Option<Position>, Error> {
        let reading = self.store.begin(Access::Read)?;
        let seen = Builds::of(&*reading, &self.registry, projector)?;
        let unchanged = |now: &Builds<'_>| (&now.live, &now.next) == (&seen.live, &seen.next);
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
                let (advanced, batch) = self.project(&*reading, projector, &build, target.min(seen.head))?;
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

    /// The build after the next events, and the rows that take it there. It stops before an entry that fails.
    fn project(
        &self,
        reading: &dyn Transaction,
        projector: &Projector,
        build: &Build,
        until: Position,
    ) -> Stored<(Build, Batch)> {
        let mut page = reading.events(&projector.wanted, build.position, until, ENTRIES_PER_STEP)?;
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
