//! Blocking work, kept off the runtime's worker threads.

use std::{
    fmt,
    ops::ControlFlow,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use futures_util::future::{BoxFuture, Either, pending, select};
use turnlog_engine::{Engine, Observer};
use turnlog_runtime::contain;

use crate::{Error, Progress, World};

pub(crate) async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Error> + Send + 'static,
) -> Result<T, Error> {
    let span = tracing::Span::current();
    let work =
        move || contain(|| span.in_scope(work)).map_err(|cause| Error::Defect(format!("a call failed: {cause}")));
    // With panics contained, it can fail only because the runtime is shutting down.
    tokio::task::spawn_blocking(work).await.map_err(|_| Error::Interrupted)??
}

type Work<T> = Box<dyn FnOnce(&Observer<'_>) -> Result<T, Error> + Send>;

/// Long work, such as a rebuild. It begins when it is awaited, and stops at its next step when that future is dropped.
#[must_use = "it does nothing until it is awaited"]
pub struct Task<T> {
    work: Work<T>,
    report: Box<dyn Fn(Progress) + Send + Sync>,
    stop: BoxFuture<'static, ()>,
}

impl<T> Task<T> {
    pub(crate) fn new(work: impl FnOnce(&Observer<'_>) -> Result<T, Error> + Send + 'static) -> Self {
        Self { work: Box::new(work), report: Box::new(drop), stop: Box::pin(pending()) }
    }

    /// Work that also stops when `world` is closed.
    pub(crate) fn on(
        world: &World,
        work: impl FnOnce(&Engine, &Observer<'_>) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let world = world.clone();
        Self::new(move |observer| {
            let until_closed = |progress| if world.is_closed() { ControlFlow::Break(()) } else { observer(progress) };
            world.while_open(|engine| work(engine, &until_closed))
        })
    }

    /// Calls `report` after each step, on a thread that does the work.
    pub fn on_progress(self, report: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        Self { report: Box::new(report), ..self }
    }

    /// Stops the work at its next step once `signal` is ready.
    ///
    /// A task that is dropped may still be at work for a while. This one ends only when the work has let go of the
    /// database: as [`Error::Interrupted`], or as usual if it was too late to stop.
    pub fn stop_on(self, signal: impl Future<Output = ()> + Send + 'static) -> Self {
        Self { stop: Box::pin(signal), ..self }
    }
}

struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

impl<T: Send + 'static> IntoFuture for Task<T> {
    type Output = Result<T, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { work, report, stop } = self;
        Box::pin(async move {
            let guard = StopOnDrop(Arc::default());
            let is_stopped = guard.0.clone();
            let observer = move |progress| {
                report(progress);
                if is_stopped.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            match select(stop, pin!(blocking(move || work(&observer)))).await {
                Either::Left(((), working)) => {
                    drop(guard);
                    working.await
                }
                Either::Right((outcome, _)) => outcome,
            }
        })
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").finish_non_exhaustive()
    }
}
