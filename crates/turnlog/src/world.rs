//! The handle that everything else starts from.

use std::{
    collections::HashMap,
    fmt,
    sync::{Arc, Once},
};

use parking_lot::Mutex;
use tokio::sync::Semaphore;
use turnlog_engine::Engine;

use crate::{
    Catalog, Error, Head, Location, PlayerId, Position, Timestamp, WorldBuilder,
    follow::{memo::Memo, tail::Tail},
    heads::KeeperTally,
    live::hub::Door,
    personal::showing::ValueCache,
    readiness::Readiness,
    task,
};

/// How many reads, and how many queries of each read model, take a thread and a connection at once.
const READERS: usize = 8;
const QUERIES: usize = 4;
const HEAD_READERS: usize = 2;

/// One log with its read models.
///
/// The handle is cheap to clone, and any number of tasks and processes may use one world at once.
#[derive(Clone)]
pub struct World(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub(crate) engine: Engine,
    pub(crate) location: Location,
    pub(crate) tail: Arc<Tail>,
    /// Starts what supplies the tail.
    pub(crate) watching: Once,
    pub(crate) live: Door,
    pub(crate) earlier_heads: Memo<Position, Head>,
    /// When each player was last revoked, if ever.
    pub(crate) revocations: Memo<PlayerId, Option<Timestamp>>,
    pub(crate) personal_values: Memo<(), ValueCache>,
    pub(crate) readiness: Readiness,
    pub(crate) keepers: KeeperTally,
    reads: Arc<Semaphore>,
    /// Health checks read the head, and must not queue behind all the other reads.
    head_reads: Arc<Semaphore>,
    /// One queue for each name given to [`World::derive`]. Queries may wait long for a read model that is being built,
    /// and must not hold up anything else meanwhile.
    derived: Mutex<HashMap<&'static str, Arc<Semaphore>>>,
}

impl World {
    pub(crate) fn new(engine: Engine, location: Location) -> Self {
        let reads = Arc::new(Semaphore::new(READERS));
        Self(Arc::new(Shared {
            engine,
            location,
            tail: Arc::default(),
            watching: Once::new(),
            live: Door::default(),
            earlier_heads: Memo::new(),
            revocations: Memo::new(),
            personal_values: Memo::new(),
            readiness: Readiness::default(),
            keepers: KeeperTally::default(),
            reads,
            head_reads: Arc::new(Semaphore::new(HEAD_READERS)),
            derived: Mutex::default(),
        }))
    }

    /// Opens the world at a path or a `postgres://` URL with the [built-in](WorldBuilder::built_in) games, and creates
    /// it if there is none.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("game.db");
    /// let world = turnlog::World::open(path).await?;
    /// assert_eq!(world.head().await?.position().get(), 0);
    /// world.close().await?;
    /// # Ok(()) }
    /// ```
    pub async fn open(location: impl Into<Location>) -> Result<Self, Error> {
        Self::builder().built_in().open(location).await
    }

    /// Makes a world in memory with the [built-in](WorldBuilder::built_in) games, for tests.
    pub async fn in_memory() -> Result<Self, Error> {
        Self::open(Location::memory()).await
    }

    /// Opens worlds with your own rules, read models or settings.
    pub fn builder() -> WorldBuilder {
        WorldBuilder::new()
    }

    /// Where it is stored.
    pub fn location(&self) -> &Location {
        &self.0.location
    }

    /// The commands, aggregates and read models that it was opened with.
    pub fn catalog(&self) -> Catalog {
        Catalog(self.engine().registry().clone())
    }

    /// The last entry's position and hash. Keep it elsewhere, and a later audit can tell that the log was not rewritten.
    ///
    /// A hash covers the entry's secrets, so a player who is shown it can test guesses at them.
    pub async fn head(&self) -> Result<Head, Error> {
        self.in_turn(&self.0.head_reads, Engine::head).await
    }

    /// The time by the clock that entries are stamped with, which on PostgreSQL is the server's.
    pub async fn now(&self) -> Result<Timestamp, Error> {
        self.read(Engine::now).await
    }

    /// Finishes the commands that were already taken, brings the read models up to them, and lets go of the database.
    ///
    /// It closes every clone of this handle, and ends their subscriptions. A world that is only dropped loses nothing
    /// that was acknowledged: its read models catch up when it is next opened.
    pub async fn close(&self) -> Result<(), Error> {
        let world = self.clone();
        task::blocking(move || {
            let closed = world.engine().close();
            world.0.tail.clear();
            closed
        })
        .await
    }

    /// Whether [`World::close`] has been called on any clone.
    pub fn is_closed(&self) -> bool {
        self.engine().is_closed()
    }

    pub(crate) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    /// Runs short work on the database, away from the runtime's workers.
    pub(crate) async fn read<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Engine) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.in_turn(&self.0.reads, work).await
    }

    /// Like [`World::read`], for work that may have to wait for the derived data called `name`.
    pub(crate) async fn derive<T: Send + 'static>(
        &self,
        name: &'static str,
        work: impl FnOnce(&Engine) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let turns = self.0.derived.lock().entry(name).or_insert_with(|| Arc::new(Semaphore::new(QUERIES))).clone();
        self.in_turn(&turns, work).await
    }

    async fn in_turn<T: Send + 'static>(
        &self,
        turns: &Arc<Semaphore>,
        work: impl FnOnce(&Engine) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let (world, turn) = (self.clone(), turns.clone().acquire_owned().await);
        task::blocking(move || {
            // The permit moves into the blocking work, which goes on even if the caller's future is dropped.
            let _turn = turn;
            world.while_open(work)
        })
        .await
    }

    /// Blocks. Whatever a closed store reports, the caller learns that the world is closed.
    pub(crate) fn while_open<T>(&self, work: impl FnOnce(&Engine) -> Result<T, Error>) -> Result<T, Error> {
        if self.is_closed() {
            return Err(Error::Closed);
        }
        work(self.engine()).map_err(|error| if self.is_closed() { Error::Closed } else { error })
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "World({})", self.0.location)
    }
}
