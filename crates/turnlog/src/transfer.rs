//! Moving a log: to a file, from a file, and into another world.

use std::{
    io::{Read, Write},
    sync::Arc,
};

use turnlog_engine::{Engine, Observer, ReadModels, Settings};
use turnlog_runtime::{
    Registry,
    store::{Mode, Store},
};
use turnlog_transfer::{Commits, Staging};

use crate::{Catalog, Error, Head, Location, Moment, Task, World, WorldBuilder};

impl World {
    /// Writes the log up to the head as it is now, one entry a line, and gives `writer` back, flushed.
    ///
    /// The export holds every secret of the log, and the personal values. `writer` needs no buffer.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # use turnlog::{Location, World};
    /// # let world = World::in_memory().await?;
    /// # world.submit(turnlog::game::Start::new("g1")?).await?;
    /// let export = world.export(Vec::new()).await?; // or a `File`
    /// let copy = World::builder().built_in().import(Location::memory(), std::io::Cursor::new(export)).await?;
    /// assert_eq!(copy.head().await?, world.head().await?);
    /// # Ok(()) }
    /// ```
    pub fn export<W: Write + Send + 'static>(&self, mut writer: W) -> Task<W> {
        Task::on(self, move |engine, observer| {
            turnlog_transfer::export(engine.store(), &mut writer, observer)?;
            Ok(writer)
        })
    }

    /// Makes a new world from this one's entries up to a position or a time, and opens it with the same rules.
    ///
    /// The fork holds the secrets of those entries: whoever can play in it can foresee the dice of every duel that
    /// was running then. It fails as [`Error::Occupied`] if `destination` holds a world.
    ///
    /// If a player of those entries has been [forgotten](World::forget) since, the entry that did so is added to them.
    ///
    /// It has the seals of those entries, but no [key](WorldBuilder::key): open it with one to seal what is played in it.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # use turnlog::{Location, World, game};
    /// # let world = World::in_memory().await?;
    /// let started = world.submit(game::Start::new("g1")?).await?;
    /// world.submit(game::AddSurvivor::new("g1", "Ann")?).await?;
    ///
    /// let what_if = world.fork(started.position(), Location::memory()).await?;
    /// assert!(what_if.state::<game::Game>("g1").await?.survivors.is_empty());
    /// # Ok(()) }
    /// ```
    pub fn fork(&self, at: impl Into<Moment>, destination: impl Into<Location>) -> Task<World> {
        let (at, location) = (at.into(), destination.into());
        Task::on(self, move |engine, observer| {
            let position = at.position(engine)?;
            engine.ensure_reached(position)?;
            let mut destination = Destination::vacant(location, engine)?;
            // The fork gets no key: if it were sealed with the world's, its log could pass for the world's own history.
            destination.settings.key = None;
            let last_seal = engine.seal_part_of_commit(position)?;
            let copy = |store: &dyn Store, commits| {
                turnlog_transfer::fork(engine.store(), position, last_seal, store, commits, observer)
            };
            let (store, _) = destination.fill(copy, observer)?;
            destination.open(store)
        })
    }

    /// Copies this world as it is now, while others go on writing, and gives the copy's head.
    ///
    /// The copy has the same log and consumers' positions, and read models derived from that log. It fails as
    /// [`Error::Occupied`] if `destination` holds a world.
    pub fn backup(&self, destination: impl Into<Location>) -> Task<Head> {
        let location = destination.into();
        Task::on(self, move |engine, observer| {
            let copy = |store: &dyn Store, commits| turnlog_transfer::backup(engine.store(), store, commits, observer);
            let (store, head) = Destination::vacant(location, engine)?.fill(copy, observer)?;
            store.close();
            Ok(head)
        })
    }
}

impl WorldBuilder {
    /// Reads what [`World::export`] wrote into the world at `location`, which is empty or absent, and opens it.
    ///
    /// The chain is checked on the way, and its first fault is an [`Error::Invalid`] that names the line. The commands
    /// are not replayed: [`World::audit`] does that. However an import ends, even by a crash, `location` holds either
    /// every entry or none.
    pub fn import(&self, location: impl Into<Location>, mut reader: impl Read + Send + 'static) -> Task<World> {
        let (builder, location) = (self.clone(), location.into());
        Task::new(move |observer| {
            let Catalog(registry) = builder.catalog()?;
            let destination = Destination { location, registry: registry.clone(), settings: builder.settings };
            let read =
                |store: &dyn Store, commits| turnlog_transfer::import(&mut reader, &registry, store, commits, observer);
            let (store, _) = destination.fill(read, observer)?;
            destination.open(store)
        })
    }
}

struct Destination {
    location: Location,
    registry: Arc<Registry>,
    settings: Settings,
}

impl Destination {
    /// Refuses a file with anything in it, without opening it. A schema is refused later, under its lock, unless its
    /// log is empty, which is what a failed attempt leaves.
    fn vacant(location: Location, source: &Engine) -> Result<Self, Error> {
        if location.path().is_some_and(|path| path.metadata().is_ok_and(|found| found.is_dir() || found.len() > 0)) {
            return Err(Error::Occupied(format!("{location} exists already, and is never overwritten")));
        }
        Ok(Self { location, registry: source.registry().clone(), settings: source.settings().clone() })
    }

    /// Has `write` fill the log, derives the read models, and gives the open store.
    fn fill(
        &self,
        write: impl FnOnce(&dyn Store, Commits) -> Result<Head, Error>,
        observer: &Observer<'_>,
    ) -> Result<(Arc<dyn Store>, Head), Error> {
        let timeout = self.settings.storage_timeout;
        let fill = |location: &Location, commits| {
            let store = location.open(Mode::Create, timeout)?;
            let head = write(&*store, commits).map_err(|error| match error {
                Error::Occupied(cause) => Error::Occupied(format!("{location} {cause}")),
                other => other,
            })?;
            ReadModels::new(store.clone(), self.registry.clone()).catch_up_all(observer)?;
            Ok((store, head))
        };
        let Some(staging) = self.location.path().map(Staging::beside).transpose()?.flatten() else {
            return fill(&self.location, Commits::Once);
        };
        let (store, head) = fill(&staging.path().into(), Commits::Often)?;
        store.close();
        let published = Location::from(staging.publish()?);
        Ok((published.open(Mode::Existing, timeout)?, head))
    }

    fn open(self, store: Arc<dyn Store>) -> Result<World, Error> {
        Ok(World::new(Engine::start(store, self.registry, self.settings)?, self.location))
    }
}
