//! One process's hold on one world.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self as sync_channel, RecvTimeoutError, TryRecvError},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use turnlog_runtime::{
    Registry, Request,
    store::{Access, Store},
};

use crate::{
    Error, OnCommit, Queued, ReadModels, Settings, SubmitError, UNOBSERVED,
    timeline::Timeline,
    writer::{Listeners, Queue, Writer, dry_run},
};

/// The writer, the follower of the read models, and what they share. Apart from those that enqueue, calls block.
#[derive(Debug)]
pub struct Engine {
    pub(crate) store: Arc<dyn Store>,
    pub(crate) registry: Arc<Registry>,
    read_models: Arc<ReadModels>,
    pub(crate) settings: Settings,
    queue: Queue,
    pub(crate) listeners: Arc<Listeners>,
    pub(crate) timeline: Mutex<Timeline>,
    is_closed: AtomicBool,
    threads: Mutex<Option<Threads>>,
}

#[derive(Debug)]
struct Threads {
    /// Tells whether it stored anything.
    writer: JoinHandle<bool>,
    /// It stops when the sender is dropped.
    follower: Option<(sync_channel::Sender<()>, JoinHandle<()>)>,
}

impl Engine {
    /// Starts the threads. They end with [`Engine::close`], or soon after the engine is dropped.
    pub fn start(store: Arc<dyn Store>, registry: Arc<Registry>, settings: Settings) -> Result<Self, Error> {
        let listeners = Arc::new(Listeners::default());
        let read_models = Arc::new(ReadModels::new(store.clone(), registry.clone()).holding(settings.holds_rules));
        let (queue, writer) =
            Writer::new(store.clone(), registry.clone(), settings.clone(), listeners.clone()).spawn()?;
        let follower = settings.follow_every.map(|pause| spawn_follower(read_models.clone(), pause)).transpose()?;
        let threads = Mutex::new(Some(Threads { writer, follower }));
        Ok(Self {
            store,
            registry,
            read_models,
            settings,
            queue,
            listeners,
            timeline: Mutex::default(),
            is_closed: false.into(),
            threads,
        })
    }

    /// The database, for the audit and for transfers, which work beside the engine.
    pub fn store(&self) -> &dyn Store {
        &*self.store
    }

    /// The rule sets and projections.
    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    /// The read models.
    pub fn read_models(&self) -> &ReadModels {
        &self.read_models
    }

    /// How it runs.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Waits for a place in the writer's queue. A closed queue drops the command, and with it the way to reply.
    pub async fn enqueue(&self, command: Queued) {
        self.queue.push(command).await;
    }

    /// Like [`Engine::enqueue`], but answers the command as overloaded if the queue is full.
    pub fn try_enqueue(&self, command: Queued) {
        self.queue.try_push(command);
    }

    /// Enqueues a timer's or a bot's command, which takes no caller's place. Whoever calls it bounds their number.
    pub fn enqueue_in_background(&self, command: Queued) {
        self.queue.send(command, None);
    }

    /// Whether the command would be accepted now. Nothing is stored.
    pub fn dry_run(&self, request: Request) -> Result<(), SubmitError> {
        let reading = self.store.begin(Access::Read).map_err(SubmitError::Storage)?;
        dry_run(&*reading, &self.registry, &self.settings, request).map_err(SubmitError::Storage).flatten()
    }

    /// Has the writer hand over whatever it commits from now on. Only the first call counts.
    pub fn on_commit(&self, receiver: Arc<dyn OnCommit>) {
        let _ = self.listeners.on_commit.set(receiver);
    }

    /// Whether [`Engine::close`] has been called.
    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::Acquire)
    }

    /// Finishes the commands in the queue, brings the read models up to them, and lets go of the database.
    pub fn close(&self) -> Result<(), Error> {
        // A second caller waits here until the first is done.
        let mut threads = self.threads.lock();
        let Some(Threads { writer, follower }) = threads.take() else { return Ok(()) };
        self.is_closed.store(true, Ordering::Release);
        self.queue.close();
        let has_written = writer.join().unwrap_or(true);
        if let Some((stop, follower)) = follower {
            drop(stop);
            let _ = follower.join();
        }
        let caught_up = if has_written { self.read_models.catch_up_all(UNOBSERVED) } else { Ok(()) };
        self.store.close();
        caught_up
    }
}

fn spawn_follower(
    read_models: Arc<ReadModels>,
    pause: Duration,
) -> std::io::Result<(sync_channel::Sender<()>, JoinHandle<()>)> {
    let (stop, stopped) = sync_channel::channel();
    let follow = move || {
        let stopped = Mutex::new(stopped);
        let go_on = || match stopped.lock().try_recv() {
            Err(TryRecvError::Empty) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        // A cause that lasts, such as being on a standby, is told once.
        let mut last_cause = None;
        while stopped.lock().recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            // Sweeping may take minutes, and the read models must not fall behind meanwhile.
            let sweep_a_while = |()| {
                let start = Instant::now();
                read_models.sweep(|| if start.elapsed() < pause { go_on() } else { ControlFlow::Break(()) })
            };
            match read_models.catch_up_all(&|_| go_on()).and_then(sweep_a_while) {
                Ok(()) | Err(Error::Interrupted) => last_cause = None,
                Err(error) if last_cause == Some(error.to_string()) => {}
                Err(error) => {
                    tracing::warn!(%error, "the read models could not catch up");
                    last_cause = Some(error.to_string());
                }
            }
        }
    };
    Ok((stop, thread::Builder::new().name("turnlog-follower".to_owned()).spawn(follow)?))
}
