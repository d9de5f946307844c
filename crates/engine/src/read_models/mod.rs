//! Read models follow the log from their checkpoints. Updating, catching up and rebuilding are the same steps.

mod builds;
mod lookups;
mod portability;
mod status;
mod step;
mod stretch;
mod sweep;
mod throttle;

use std::{
    collections::HashMap,
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    thread,
    time::{Duration, Instant},
};

use parking_lot::FairMutex;
use turnlog_core::Position;
use turnlog_runtime::{
    Projector, Registry,
    store::{Access, Build, StorageError, StorageErrorKind, Store, Stored, Transaction},
};

use self::{builds::Builds, step::Purpose, throttle::Throttle};
use crate::{Error, Observer, Progress, retry_conflicts};

pub use status::{Health, ProjectionStatus};

/// Beside busy writers, a query waits this many times as long as the last step took before it takes another, and at most
/// so long. Otherwise a client that reads in a loop would put a commit of its own after each of theirs.
const REST_OF_A_QUERY: u32 = 10;
const LONGEST_REST_OF_A_QUERY: Duration = Duration::from_millis(25);

/// The registered projections of one world.
#[derive(Debug)]
pub struct ReadModels {
    store: Arc<dyn Store>,
    registry: Arc<Registry>,
    /// One lock for each projection, so that this process's threads do not take the same step twice. Between processes,
    /// a compare-and-set on the checkpoint decides.
    turns: HashMap<&'static str, FairMutex<Throttle>>,
    sweeping: FairMutex<Throttle>,
    /// Whether an older version's tables stay live, for the release that may come back.
    is_holding: bool,
}

impl ReadModels {
    /// Does not read or write the store.
    pub fn new(store: Arc<dyn Store>, registry: Arc<Registry>) -> Self {
        let turns = registry.projectors().iter().map(|projector| (projector.name, FairMutex::default())).collect();
        Self { store, registry, turns, sweeping: FairMutex::default(), is_holding: false }
    }

    pub(crate) fn holding(self, is_holding: bool) -> Self {
        Self { is_holding, ..self }
    }

    /// The same read models, which replace older versions as they catch up.
    pub fn without_hold(&self) -> Self {
        Self::new(self.store.clone(), self.registry.clone())
    }

    fn builds<'a>(&'a self, transaction: &dyn Transaction, projector: &'a Projector) -> Stored<Builds<'a>> {
        Builds::of(transaction, &self.registry, projector, self.is_holding)
    }

    /// What `read` finds in a read model, once that has reached the head as it is now. If `read` fails, it may run again.
    pub fn query<T>(
        &self,
        projector: &Projector,
        asked: Instant,
        timeout: Duration,
        mut read: impl FnMut(&dyn Transaction, &Build) -> Stored<T>,
    ) -> Result<T, Error> {
        let head = self.head()?;
        // A failure here may only mean that somebody dropped the tables, which catching up mends.
        if let Ok(Some(rows)) = self.read_if_at(projector, head, &mut read) {
            return Ok(rows);
        }
        let reached = AtomicU64::new(0);
        if let Some(turn) = self.turns.get(projector.name) {
            let rest = turn.lock().rest(REST_OF_A_QUERY, Instant::now());
            // Its wait for a thread counts, or a queue of queries would rest one after another.
            thread::sleep(rest.min(LONGEST_REST_OF_A_QUERY.saturating_sub(asked.elapsed())));
        }
        let until_timeout = |progress: Progress| {
            reached.store(progress.done, Ordering::Relaxed);
            let is_late = asked.elapsed() > timeout && progress.done < head.get();
            if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        loop {
            self.catch_up(projector, head, Purpose::Query, &until_timeout).map_err(|error| match error {
                Error::Interrupted => {
                    let reached = reached.load(Ordering::Relaxed).into();
                    Error::Behind { projection: projector.name.to_owned(), reached, head }
                }
                other => other,
            })?;
            if let Some(rows) = retry_conflicts(|| self.read_if_at(projector, head, &mut read))? {
                return Ok(rows);
            }
        }
    }

    fn read_if_at<T>(
        &self,
        projector: &Projector,
        at: Position,
        read: &mut impl FnMut(&dyn Transaction, &Build) -> Stored<T>,
    ) -> Result<Option<T>, Error> {
        let transaction = self.store.begin(Access::Read)?;
        let builds = self.builds(&*transaction, projector)?;
        let live = builds.serving().as_ref().filter(|live| builds.fits(live) && live.position >= at.min(builds.head));
        Ok(live.map(|live| read(&*transaction, live)).transpose()?)
    }

    fn head(&self) -> Result<Position, Error> {
        Ok(self.store.begin(Access::Read)?.head()?.position())
    }

    /// Brings every read model up to the head. One that is stalled, or that a newer program owns, is passed over.
    pub fn catch_up_all(&self, observer: &Observer<'_>) -> Result<(), Error> {
        let head = self.head()?;
        let mut outcome = Ok(());
        for projector in self.registry.projectors() {
            match self.catch_up(projector, head, Purpose::Follow, observer) {
                Ok(()) | Err(Error::Stalled { .. } | Error::Outdated(_)) => {}
                // Such an error may concern only this read model's tables, so the others still catch up.
                Err(Error::Storage(cause)) if cause.kind() == StorageErrorKind::Other => {
                    outcome = outcome.and(Err(cause.into()));
                }
                Err(general) => return Err(general),
            }
        }
        outcome
    }

    /// Brings one read model to `target`, building it first if it is missing or of an older version.
    fn catch_up(
        &self,
        projector: &Projector,
        target: Position,
        purpose: Purpose<'_>,
        observer: &Observer<'_>,
    ) -> Result<(), Error> {
        let (unshared, mut ahead) = (FairMutex::default(), None);
        let turn = self.turns.get(projector.name).unwrap_or(&unshared);
        loop {
            let reached = self.step(projector, target, purpose, &mut turn.lock(), &mut ahead)?;
            let Some(reached) = reached else { return Ok(()) };
            Progress::report(observer, projector.name, reached.min(target).get(), Some(target.get()))?;
        }
    }

    /// Fills new tables beside the live ones, then swaps them in one transaction. Gives the head that it began at.
    pub fn rebuild(&self, projector: &Projector, observer: &Observer<'_>) -> Result<Position, Error> {
        let _span = tracing::info_span!("rebuild", projection = projector.name).entered();
        let (next, head) = self.begin_rebuild(projector)?;
        Progress::report(observer, projector.name, 0, Some(head.get()))?;
        let report = |done: Position| Progress::report(observer, projector.name, done.get(), Some(head.get()));
        let (mut throttle, mut ahead) = (Throttle::default(), None);
        while let Some(reached) = self.step(projector, head, Purpose::Rebuild(&next), &mut throttle, &mut ahead)? {
            let reported = report(reached.min(head));
            // Once the new tables are live the rebuild has taken effect, so it is not reported as interrupted.
            if reported.is_err() && !self.is_swapped_in(&next)? {
                return Err(Error::Interrupted);
            }
        }
        if let Err(error) = self.sweep(|| report(head).map_or(ControlFlow::Break(()), ControlFlow::Continue)) {
            tracing::warn!(%error, "the tables that were replaced are deleted later");
        }
        Ok(head)
    }

    fn is_swapped_in(&self, next: &Build) -> Result<bool, Error> {
        let builds = self.store.begin(Access::Read)?.builds()?;
        Ok(builds.iter().any(|build| build.is_live && build.name == next.name && build.id == next.id))
    }

    fn begin_rebuild(&self, projector: &Projector) -> Result<(Build, Position), Error> {
        let transaction = self.store.begin(Access::Derive(projector.name))?;
        let builds = self.builds(&*transaction, projector)?;
        builds.ensure_not_newer(builds.live.iter().chain(&builds.next))?;
        let next = transaction.create_build(projector, false)?;
        transaction.commit().map_err(StorageError::from)?;
        Ok((next, builds.head))
    }

    /// How each read model stands. It only reads.
    pub fn statuses(&self) -> Result<Vec<ProjectionStatus>, Error> {
        self.statuses_in(&*self.store.begin(Access::Read)?)
    }

    pub(crate) fn statuses_in(&self, reading: &dyn Transaction) -> Result<Vec<ProjectionStatus>, Error> {
        let status = |projector| status::of(reading, &self.builds(reading, projector)?);
        self.registry.projectors().iter().map(status).collect()
    }
}
