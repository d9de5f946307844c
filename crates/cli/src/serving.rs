//! What a program adds to the verb `serve`: its own settings for the server, and background tasks.

use std::{fmt, pin::Pin, sync::Arc, time::Duration};

use tokio::{
    task::JoinSet,
    time::{Instant, sleep},
};
use turnlog::World;
use turnlog_server::Server;

use crate::Failure;

const SHORTEST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

type Work = dyn Fn(World) -> Pin<Box<dyn Future<Output = Result<(), Failure>> + Send>> + Send + Sync;

#[derive(Clone)]
pub(crate) struct Serving {
    pub(crate) adjust: Arc<dyn Fn(Server) -> Server + Send + Sync>,
    tasks: Vec<(String, Arc<Work>)>,
}

impl Serving {
    pub(crate) fn new() -> Self {
        Self { adjust: Arc::new(|server| server), tasks: Vec::new() }
    }

    pub(crate) fn add_task<F>(&mut self, name: String, work: impl Fn(World) -> F + Send + Sync + 'static)
    where
        F: Future<Output = Result<(), Failure>> + Send + 'static,
    {
        self.tasks.push((name, Arc::new(move |world| Box::pin(work(world)))));
    }

    /// The tasks run until the set is shut down or dropped.
    pub(crate) fn start_tasks(&self, world: &World) -> JoinSet<()> {
        self.tasks.iter().map(|(name, work)| until_done(name.clone(), work.clone(), world.clone())).collect()
    }
}

async fn until_done(name: String, work: Arc<Work>, world: World) {
    let mut pause = SHORTEST_PAUSE;
    loop {
        let began = Instant::now();
        // Each attempt is spawned, so that a panic ends only the attempt. Dropping the set stops it.
        let (mut attempt, work, world) = (JoinSet::new(), work.clone(), world.clone());
        attempt.spawn(async move { work(world).await });
        let cause = match attempt.join_next().await {
            None | Some(Ok(Ok(()))) => return,
            Some(Ok(Err(failure))) => failure.to_string(),
            Some(Err(panic)) => panic.to_string(),
        };
        if began.elapsed() > LONGEST_PAUSE {
            pause = SHORTEST_PAUSE;
        }
        tracing::error!(task = name, cause, "a task failed, and begins again in {} s", pause.as_secs());
        sleep(pause).await;
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

impl fmt::Debug for Serving {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tasks: Vec<_> = self.tasks.iter().map(|(name, _)| name).collect();
        f.debug_struct("Serving").field("tasks", &tasks).finish_non_exhaustive()
    }
}
