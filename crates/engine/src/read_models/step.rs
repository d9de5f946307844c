//! One step of one read model. Its handlers run without the lock, which is taken only to write what they made.

use std::thread;

use turnlog_core::Position;
use turnlog_runtime::{
    Projector,
    store::{Access, Build, Stored, Transaction},
};

use super::{
    ReadModels,
    builds::{Builds, Need},
    stretch::Stretch,
};
use crate::{Error, retry_conflicts};

/// Why a step is taken.
#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    /// Nobody waits for the rows, so events that another program knows better are left to that program.
    Follow,
    Query,
    /// Only this build, or one that was begun after it, will do.
    Rebuild(&'a Build),
}

impl ReadModels {
    /// Gives the position that it has come to, or nothing if there was nothing left to do.
    ///
    /// `ahead` holds the next step's rows, if they were computed while the previous step was being saved.
    pub(super) fn step(
        &self,
        projector: &Projector,
        target: Position,
        purpose: Purpose<'_>,
        ahead: &mut Option<Stretch>,
    ) -> Result<Option<Position>, Error> {
        retry_conflicts(|| self.try_step(projector, target, purpose, ahead))
    }

    fn try_step(
        &self,
        projector: &Projector,
        target: Position,
        purpose: Purpose<'_>,
        ahead: &mut Option<Stretch>,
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
            Need::Advance { build, until } => {
                let stretch = match ahead.take().filter(|ready| ready.before == build && ready.after.position <= until)
                {
                    Some(ready) => ready,
                    None => {
                        let page = self.next_page(&*reading, projector, &build, until, purpose)?;
                        self.project(Some(&*reading), projector, build, page)?
                    }
                };
                drop(reading);
                stretch.check_invariants(until)?;
                let Stretch { before, after, .. } = &stretch;
                if matches!(purpose, Purpose::Follow) && after == before {
                    return Ok(None);
                }
                if after.position >= until || after.stall.is_some() {
                    return self.save(projector, stretch).map(Some);
                }
                self.save_and_work_ahead(projector, stretch, until, purpose, ahead).map(Some)
            }
        }
    }

    fn save_and_work_ahead(
        &self,
        projector: &Projector,
        stretch: Stretch,
        until: Position,
        purpose: Purpose<'_>,
        ahead: &mut Option<Stretch>,
    ) -> Result<Position, Error> {
        let after = stretch.after.clone();
        thread::scope(|threads| {
            let work_ahead = || self.work_ahead(projector, after, until, purpose);
            let working = thread::Builder::new().name("turnlog-ahead".to_owned()).spawn_scoped(threads, work_ahead);
            let saved = self.save(projector, stretch);
            *ahead = working.ok().and_then(|working| working.join().ok()?.ok());
            saved
        })
    }

    /// The stretch after the one that is being saved. It fails if a handler asks for a stored row, since those are not
    /// there yet. Whatever fails here, the next step does in its turn.
    fn work_ahead(
        &self,
        projector: &Projector,
        build: Build,
        until: Position,
        purpose: Purpose<'_>,
    ) -> Stored<Stretch> {
        // A transaction that stayed open across every commit would keep SQLite's WAL from being reset.
        let page = self.next_page(&*self.store.begin(Access::Read)?, projector, &build, until, purpose)?;
        self.project(None, projector, build, page)
    }

    fn save(&self, projector: &Projector, Stretch { before, after, projected }: Stretch) -> Result<Position, Error> {
        if after != before {
            let unmoved = |now: &Builds<'_>| now.live.iter().chain(&now.next).any(|stored| *stored == before);
            self.write_if(projector, unmoved, |writing| writing.advance_build(&after, &projected.changes))?;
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
        Ok(writing.commit()?)
    }
}
