use std::{fmt, sync::Arc, time::Duration};

use futures_util::future::BoxFuture;
use tokio::{sync::oneshot, task::JoinSet, time::timeout};

use super::{
    HeadKeeper,
    keeper::Contained,
    rounds::{Report, Rounds},
};
use crate::{Error, World};

const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const LEAST_PATIENCE: Duration = Duration::from_secs(5);

impl World {
    /// Hands `keeper` the log's head whenever it has moved, in the background. No command waits for that.
    ///
    /// With a [key](crate::WorldBuilder::key) the heads are signed, each once the seals since the last have been checked.
    /// While the log lacks one of them, or the keeper's [latest](HeadKeeper::latest), each command of this program fails as
    /// [`HeadLost`](crate::StorageErrorKind::HeadLost). So await this before you submit any.
    ///
    /// ```
    /// use turnlog::{HeadFile, World, game};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("heads");
    /// let world = World::in_memory().await?;
    /// let keeping = world.keep_heads(HeadFile::new(path)).on_failure(|error| eprintln!("{error}")).await?;
    /// world.submit(game::Start::new("g1")?).await?;
    /// keeping.stop().await;
    /// # Ok(()) }
    /// ```
    pub fn keep_heads(&self, keeper: impl HeadKeeper) -> KeepHeads {
        let (world, keeper) = (self.clone(), Arc::new(keeper));
        KeepHeads { world, keeper, every: Duration::from_secs(10), timeout: None, report: Box::new(|_| ()) }
    }
}

/// Await it to begin keeping heads. That fails if the keeper cannot tell its [latest](HeadKeeper::latest).
#[must_use = "it does nothing until it is awaited"]
pub struct KeepHeads {
    world: World,
    keeper: Arc<dyn HeadKeeper>,
    every: Duration,
    timeout: Option<Duration>,
    report: Report,
}

impl KeepHeads {
    /// The least time between two heads, and so how much of the log can be cut off unnoticed. The default is 10 seconds.
    pub fn every(self, pause: Duration) -> Self {
        Self { every: pause.max(SHORTEST_PAUSE), ..self }
    }

    /// How long a call of the keeper may take. The default is the time between two heads, and at least 5 seconds.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    /// Calls `report` whenever a head is not kept: the keeper fails or hangs, the seals do not hold, or the log has lost a
    /// head. Each new cause is also traced as an error.
    pub fn on_failure(self, report: impl Fn(&Error) + Send + Sync + 'static) -> Self {
        Self { report: Box::new(report), ..self }
    }
}

impl IntoFuture for KeepHeads {
    type Output = Result<KeepingHeads, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { world, keeper, every, timeout, report } = self;
        Box::pin(async move {
            let keeper = Contained::new(keeper, timeout.unwrap_or(every.max(LEAST_PATIENCE)));
            let rounds = Rounds::begin(world, keeper, report).await?;
            let ((stop, stopped), mut task) = (oneshot::channel(), JoinSet::new());
            task.spawn(rounds.run(every, stopped));
            Ok(KeepingHeads { stop, task })
        })
    }
}

impl fmt::Debug for KeepHeads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KeepHeads").field("every", &self.every).finish_non_exhaustive()
    }
}

/// Heads are kept until this is stopped or dropped, or the world is closed.
#[derive(Debug)]
#[must_use = "dropping it stops the keeping of heads"]
pub struct KeepingHeads {
    stop: oneshot::Sender<()>,
    task: JoinSet<()>,
}

impl KeepingHeads {
    /// Keeps one last head, for which it waits at most 5 seconds. Call it before the world is closed.
    pub async fn stop(mut self) {
        drop(self.stop);
        if timeout(LEAST_PATIENCE, self.task.join_next()).await.is_err() {
            tracing::error!("the last head was not kept in time");
            self.task.shutdown().await;
        }
    }
}
