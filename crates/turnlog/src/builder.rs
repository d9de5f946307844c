//! What a world is opened with.

use std::{fmt, sync::Arc, time::Duration};

use turnlog_engine::{Engine, ReadModels, Settings};
use turnlog_runtime::{
    ActivationRules, Registry, contain,
    store::{Mode, Store},
};

use crate::{
    Bot, BotName, Catalog, Error, History, Invalid, Location, Projection, Readers, Row, RuleSet, Seed, Timestamp,
    World, character, duel, factions, game, levels, personal::rules::ErasureRules, revocations::TokenRules, standings,
    task,
};

type StoreWrapper = dyn Fn(Arc<dyn Store>) -> Arc<dyn Store> + Send + Sync;

/// The rule sets, read models and settings that worlds are opened with.
///
/// It begins with no rules, and with [`History`] as its only read model.
///
/// ```
/// use turnlog::{World, character, factions::Factions};
///
/// # #[tokio::main] async fn main() -> Result<(), turnlog::Error> {
/// let world = World::builder().rules::<character::Rules>().projection::<Factions>().in_memory().await?;
/// # Ok(()) }
/// ```
#[derive(Clone)]
#[must_use]
pub struct WorldBuilder {
    parts: Vec<fn(&mut Registry)>,
    grants: Vec<(&'static str, Readers)>,
    pub(crate) settings: Settings,
    wrap_store: Option<Arc<StoreWrapper>>,
    /// Reported on opening, so that the builder's calls can be chained.
    mistake: Option<Invalid>,
}

impl WorldBuilder {
    pub(crate) fn new() -> Self {
        Self { parts: Vec::new(), grants: Vec::new(), settings: Settings::default(), wrap_store: None, mistake: None }
            .rules::<TokenRules>()
            .rules::<ErasureRules>()
            .rules::<ActivationRules>()
            .projection::<History>()
    }

    /// Adds a rule set.
    pub fn rules<R: RuleSet>(mut self) -> Self {
        self.parts.push(Registry::add_rules::<R>);
        self
    }

    /// Adds a read model. On a world that lacks it, or has an older version of it, it is built from the log.
    pub fn projection<P: Projection>(mut self) -> Self {
        self.parts.push(Registry::add_projection::<P>);
        self
    }

    /// Like [`Plan::grant`](crate::Plan::grant), for a table of somebody else's read model, such as the built-in standings.
    pub fn grant<R: Row>(mut self, readers: Readers) -> Self {
        self.grants.push((R::TABLE.name, readers));
        self
    }

    /// Adds the rule sets [`game`], [`character`] and [`duel`], and the read models [`levels`], [`factions`] and
    /// [`standings`].
    pub fn built_in(self) -> Self {
        (self.rules::<game::Rules>().rules::<character::Rules>().rules::<duel::Rules>())
            .projection::<levels::Levels>()
            .projection::<factions::Factions>()
            .projection::<standings::Standings>()
    }

    /// Adds a bot, or replaces the one of that name. It plays the seats that name it while a program
    /// [keeps time](World::keep_time).
    pub fn bot(mut self, name: impl AsRef<str>, bot: impl Bot) -> Self {
        match BotName::new(name) {
            Ok(name) => {
                self.settings.bots.insert(name, Arc::new(bot));
            }
            Err(invalid) => self.mistake = Some(invalid),
        }
        self
    }

    /// The names of its bots.
    pub fn bots(&self) -> impl Iterator<Item = &BotName> {
        self.settings.bots.keys()
    }

    /// Takes the time from `clock`, as a test would, instead of from this machine or the PostgreSQL server.
    pub fn clock(mut self, clock: impl Fn() -> Timestamp + Send + Sync + 'static) -> Self {
        self.settings.clock = Some(Arc::new(clock));
        self
    }

    /// Takes commands' seeds from `entropy`, as a test would, instead of from the operating system.
    ///
    /// Whoever can guess them can foresee every roll and shuffle.
    pub fn entropy(mut self, entropy: impl Fn() -> Seed + Send + Sync + 'static) -> Self {
        self.settings.entropy = Some(Arc::new(entropy));
        self
    }

    /// Roughly how much memory cached states may take. The default is 32 MiB.
    pub fn cache_bytes(mut self, bytes: u64) -> Self {
        self.settings.cache_bytes = bytes;
        self
    }

    /// How many commands may wait for the writer before callers have to wait too. The default is 1,024.
    pub fn queue_capacity(mut self, commands: usize) -> Self {
        self.settings.queue_capacity = commands;
        self
    }

    /// After how many events a stream gets a new snapshot. The default is 100.
    pub fn snapshot_every(mut self, events: u64) -> Self {
        self.settings.snapshot_every = events.max(1);
        self
    }

    /// How long to wait for another program's lock, or for a server that is away. The default is 10 seconds.
    pub fn storage_timeout(mut self, timeout: Duration) -> Self {
        self.settings.storage_timeout = timeout;
        self
    }

    /// How long a query waits for its read model before it fails as [`Error::Behind`]. The default is 30 seconds.
    pub fn query_timeout(mut self, timeout: Duration) -> Self {
        self.settings.query_timeout = timeout;
        self
    }

    /// How often read models catch up when no query asks. The default is every second.
    ///
    /// With `None` only queries, [`World::catch_up`] and [`World::close`] move them.
    pub fn catch_up_every(mut self, pause: impl Into<Option<Duration>>) -> Self {
        self.settings.follow_every = pause.into();
        self
    }

    /// Lets turnlog's own tests inject faults. This is not public API.
    #[doc(hidden)]
    pub fn wrap_store(mut self, wrap: impl Fn(Arc<dyn Store>) -> Arc<dyn Store> + Send + Sync + 'static) -> Self {
        self.wrap_store = Some(Arc::new(wrap));
        self
    }

    /// What has been added. It fails as opening would if a name is registered twice or is not valid.
    pub fn catalog(&self) -> Result<Catalog, Error> {
        if let Some(mistake) = &self.mistake {
            return Err(Error::Defect(mistake.to_string()));
        }
        let mut registry = Registry::default();
        contain(|| self.parts.iter().for_each(|add| add(&mut registry)))
            .map_err(|cause| Error::Defect(format!("a rule set or projection could not be registered: {cause}")))?;
        for &(table, readers) in &self.grants {
            registry.grant(table, readers).map_err(|cause| Error::Defect(format!("a grant is mistaken: {cause}")))?;
        }
        registry.check().map_err(Error::Defect)?;
        Ok(Catalog(Arc::new(registry)))
    }

    /// Opens the world at `location`, and creates it if there is none.
    pub async fn open(&self, location: impl Into<Location>) -> Result<World, Error> {
        self.open_as(location.into(), Mode::Create).await
    }

    /// Opens the world at `location`, and fails as [`NoWorld`](crate::StorageErrorKind::NoWorld) if there is none.
    pub async fn open_existing(&self, location: impl Into<Location>) -> Result<World, Error> {
        self.open_as(location.into(), Mode::Existing).await
    }

    /// Opens the world at `location` and never writes to it, so a query fails if its read model is behind.
    pub async fn open_read_only(&self, location: impl Into<Location>) -> Result<World, Error> {
        self.clone().catch_up_every(None).open_as(location.into(), Mode::ReadOnly).await
    }

    /// Makes a world in memory. It works like any other, and ends with its last handle.
    pub async fn in_memory(&self) -> Result<World, Error> {
        self.open(Location::memory()).await
    }

    async fn open_as(&self, location: Location, mode: Mode) -> Result<World, Error> {
        let builder = self.clone();
        task::blocking(move || {
            let world = builder.start(location, mode)?;
            if mode != Mode::ReadOnly {
                let engine = world.engine();
                let is_fit = engine.require_sealable().and_then(|()| engine.require_holdable());
                is_fit.inspect_err(|_| drop(engine.close()))?;
            }
            Ok(world)
        })
        .await
    }

    /// Blocks.
    pub(crate) fn start(self, location: Location, mode: Mode) -> Result<World, Error> {
        let Catalog(registry) = self.catalog()?;
        let mut store = location.open(mode, self.settings.storage_timeout)?;
        if let Some(wrap) = &self.wrap_store {
            store = wrap(store);
        }
        ReadModels::new(store.clone(), registry.clone()).refuse_system_columns()?;
        Ok(World::new(Engine::start(store, registry, self.settings)?, location))
    }
}

impl fmt::Debug for WorldBuilder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("WorldBuilder").finish_non_exhaustive()
    }
}
