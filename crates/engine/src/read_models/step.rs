//! One step of one read model. Its handlers run without the lock, which is taken only to write what they made.

use std::{thread, time::Instant};

use turnlog_core::Position;
use turnlog_runtime::{
    Projector, RowChanges,
    store::{Access, Build, Stored, Transaction},
};

use super::{
    ReadModels,
    builds::{Builds, Need},
    stretch::Stretch,
    throttle::{Allowance, Throttle, Written},
};
use crate::{Error, retry_conflicts};

/// Beside commands, a build that serves nobody yet leaves the lock free this many times as long as it has held it.
pub(super) const REST_OF_A_REBUILD: u32 = 2;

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
        throttle: &mut Throttle,
        ahead: &mut Option<Stretch>,
    ) -> Result<Option<Position>, Error> {
        match retry_conflicts(|| self.try_step(projector, target, purpose, throttle, ahead)) {
            Err(Error::Stalled { position, .. }) if position > target && matches!(purpose, Purpose::Query) => {
                Ok(Some(position.previous()))
            }
            outcome => outcome,
        }
    }

    fn try_step(
        &self,
        projector: &Projector,
        target: Position,
        purpose: Purpose<'_>,
        throttle: &mut Throttle,
        ahead: &mut Option<Stretch>,
    ) -> Result<Option<Position>, Error> {
        let reading = self.store.begin(Access::Read)?;
        let seen = self.builds(&*reading, projector)?;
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
                    |writing| writing.promote_build(projector, &next),
                )?;
                Ok(Some(next.position))
            }
            Need::Advance { build, until } => {
                let allowance =
                    if reading.is_remote() { Allowance::FULL } else { throttle.begin(seen.head, Instant::now()) };
                // One step then serves all the queries that wait, whichever head each of them found.
                let limit = if matches!(purpose, Purpose::Query) { seen.head } else { until };
                let stretch = match ahead.take().filter(|ready| ready.before == build && ready.after.position <= limit)
                {
                    Some(ready) => ready,
                    None => {
                        let page = self.next_page(&*reading, projector, &build, limit, purpose, allowance)?;
                        self.project(Some(&*reading), projector, build, page, allowance)?
                    }
                };
                drop(reading);
                stretch.check_invariants(limit)?;
                let Stretch { before, after, .. } = &stretch;
                if matches!(purpose, Purpose::Follow) && after == before {
                    return Ok(None);
                }
                // Past its target a build chases the live one, and would never catch up if it rested while that does not.
                if !before.is_live && before.position < target && !matches!(purpose, Purpose::Query) {
                    thread::sleep(throttle.rest(REST_OF_A_REBUILD, Instant::now()));
                }
                if after.position >= until || after.stall.is_some() {
                    return self.save(projector, stretch, throttle).map(Some);
                }
                let after = after.clone();
                let work_ahead = || self.work_ahead(projector, after, until, purpose, allowance);
                thread::scope(|threads| {
                    let working = thread::Builder::new().name("turnlog-ahead".to_owned());
                    let working = working.spawn_scoped(threads, work_ahead);
                    let saved = self.save(projector, stretch, throttle);
                    *ahead = working.ok().and_then(|working| working.join().ok()?.ok());
                    saved.map(Some)
                })
            }
        }
    }

    /// The stretch after the one that is being saved. It fails if a handler asks for a stored row, since those are not
    /// there yet. Whatever fails here, the next step does in its turn.
    fn work_ahead(
        &self,
        projector: &Projector,
        build: Build,
        until: Position,
        purpose: Purpose<'_>,
        allowance: Allowance,
    ) -> Stored<Stretch> {
        // A transaction that stayed open across every commit would keep SQLite's WAL from being reset.
        let page = self.next_page(&*self.store.begin(Access::Read)?, projector, &build, until, purpose, allowance)?;
        self.project(None, projector, build, page, allowance)
    }

    fn save(&self, projector: &Projector, stretch: Stretch, throttle: &mut Throttle) -> Result<Position, Error> {
        let Stretch { before, after, projected, events } = stretch;
        if after != before {
            let mut lock = None;
            let unmoved = |now: &Builds<'_>| {
                let is_unmoved = now.live.iter().chain(&now.next).any(|stored| *stored == before);
                lock = is_unmoved.then(|| (Instant::now(), now.head));
                is_unmoved
            };
            self.write_if(projector, unmoved, |writing| writing.advance_build(&after, &projected.changes, &events))?;
            if let Some((locked, head)) = lock {
                let (entries, rows) =
                    (after.position.since(before.position), projected.changes.iter().map(RowChanges::len));
                throttle.end(Written { entries, rows: rows.sum(), head, locked, released: Instant::now() });
            }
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
        if !holds(&self.builds(&*writing, projector)?) {
            return Ok(());
        }
        write(&*writing)?;
        Ok(writing.commit()?)
    }
}
