//! One process's hold on one world.

use std::{
    ops::ControlFlow,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self as sync_channel, RecvTimeoutError, TryRecvError},
    },
    thread::{self, JoinHandle},
    time::{Duration, SystemTime},
};

use parking_lot::Mutex;
use tokio::sync::{mpsc, watch};
use turnlog_core::{
    Position, StreamId, Timestamp,
    runtime::{
        Registry, Slot,
        store::{Access, Store, Stored, Transaction},
    },
};

use crate::{Error, Message, ReadModels, Settings, UNOBSERVED, states, writer::Writer};

/// The writer, the follower of the read models, and what they share. Apart from the queue, every call blocks.
#[derive(Debug)]
pub struct Engine {
    /// The world's database.
    pub store: Arc<dyn Store>,
    /// Its rule sets and projections.
    pub registry: Arc<Registry>,
    /// Its read models.
    pub read_models: Arc<ReadModels>,
    /// How it runs.
    pub settings: Settings,
    /// The way to the writer.
    pub queue: mpsc::Sender<Message>,
    /// Changes when the log may have grown, and on closing.
    pub appended: watch::Sender<()>,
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
        let (queue, jobs) = mpsc::channel(settings.queue_capacity.clamp(1, 1 << 24));
        let appended = watch::Sender::new(());
        let read_models = Arc::new(ReadModels::new(store.clone(), registry.clone()));
        let writer = Writer::new(store.clone(), registry.clone(), settings.clone(), appended.clone());
        let writer = thread::Builder::new().name("turnlog-writer".to_owned()).spawn(move || writer.run(jobs))?;
        let follower = settings.follow_every.map(|pause| spawn_follower(read_models.clone(), pause)).transpose()?;
        let threads = Mutex::new(Some(Threads { writer, follower }));
        Ok(Self { store, registry, read_models, settings, queue, appended, is_closed: false.into(), threads })
    }

    /// Begins a transaction.
    pub fn begin(&self, access: Access<'_>) -> Result<Box<dyn Transaction + '_>, Error> {
        Ok(self.store.begin(access)?)
    }

    /// The clock that entries are stamped with.
    pub fn now(&self) -> Result<Timestamp, Error> {
        Ok(now(&self.settings, &*self.begin(Access::Read)?)?)
    }

    /// The stream's state at a position, or at the head.
    pub fn state(&self, stream: &StreamId, at: Option<Position>) -> Result<Slot, Error> {
        let transaction = self.begin(Access::Read)?;
        let position = Self::reached(&*transaction, at)?;
        let slot = states::load(&*transaction, &self.registry, &[stream], position)?.remove(stream).transpose()?;
        slot.filter(|slot| slot.state.is_some()).ok_or_else(|| Error::NotFound(stream.clone()))
    }

    /// `at`, or the head. It fails if the log has not come that far.
    pub fn reached(transaction: &dyn Transaction, at: Option<Position>) -> Result<Position, Error> {
        let head = transaction.head()?.position();
        let position = at.unwrap_or(head);
        if position > head { Err(Error::PastHead { position, head }) } else { Ok(position) }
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
        let _ = self.queue.blocking_send(Message::Close);
        let has_written = writer.join().unwrap_or(true);
        if let Some((stop, follower)) = follower {
            drop(stop);
            let _ = follower.join();
        }
        let caught_up = if has_written { self.read_models.catch_up_all(UNOBSERVED) } else { Ok(()) };
        self.store.close();
        self.appended.send_replace(());
        caught_up
    }
}

pub(crate) fn now(settings: &Settings, transaction: &dyn Transaction) -> Stored<Timestamp> {
    match &settings.clock {
        Some(clock) => Ok(clock()),
        None => Ok(transaction.now()?.unwrap_or_else(|| SystemTime::now().into())),
    }
}

fn spawn_follower(
    read_models: Arc<ReadModels>,
    pause: Duration,
) -> std::io::Result<(sync_channel::Sender<()>, JoinHandle<()>)> {
    let (stop, stopped) = sync_channel::channel();
    let follow = move || {
        let stopped = Mutex::new(stopped);
        let until_stopped = |_| match stopped.lock().try_recv() {
            Err(TryRecvError::Empty) => ControlFlow::Continue(()),
            _ => ControlFlow::Break(()),
        };
        while stopped.lock().recv_timeout(pause) == Err(RecvTimeoutError::Timeout) {
            match read_models.catch_up_all(&until_stopped) {
                Ok(()) | Err(Error::Interrupted) => {}
                Err(error) => tracing::warn!(%error, "the read models could not catch up"),
            }
        }
    };
    Ok((stop, thread::Builder::new().name("turnlog-follower".to_owned()).spawn(follow)?))
}
