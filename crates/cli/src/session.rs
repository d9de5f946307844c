//! What every verb works with: the world's location, the ways to open it, and the output.

use std::{
    cell::{OnceCell, RefCell},
    ffi::OsString,
    time::Duration,
};

use turnlog::{Catalog, Error, Location, ProjectionStatus, StorageErrorKind, World, WorldBuilder};

use crate::{
    failure::{Failure, Outcome},
    keys,
    name::ProgramName,
    options::Options,
    output::{Bar, Output},
    signals::Signals,
    status::{Signal, Status},
};

const LOOK_AT_PROGRESS_EVERY: Duration = Duration::from_millis(200);

#[derive(Debug)]
pub(crate) struct Session {
    pub(crate) name: ProgramName,
    /// As the program gave it, with the key. Most verbs want [`Session::worlds`].
    pub(crate) builder: WorldBuilder,
    pub(crate) catalog: Catalog,
    pub(crate) options: Options,
    pub(crate) location: Location,
    pub(crate) out: Output,
    opened: RefCell<Vec<World>>,
    signals: OnceCell<Signals>,
}

impl Session {
    pub(crate) fn new(
        name: ProgramName,
        mut builder: WorldBuilder,
        catalog: Catalog,
        options: Options,
    ) -> Result<Self, Failure> {
        if options.db.is_empty() {
            let message = format!("--db or {} is empty: give a path or a postgres:// URL", name.variable("DB"));
            return Err(Failure::invalid(message));
        }
        let location = location_of(options.db.clone(), options.world.as_deref());
        if let Some(path) = &options.key {
            builder = builder.key(keys::read(path)?);
        }
        if options.hold_rules {
            builder = builder.hold_rules(true);
        }
        Ok(Self {
            name,
            builder,
            catalog,
            location,
            out: Output::new(options.json),
            options,
            opened: RefCell::default(),
            signals: OnceCell::new(),
        })
    }

    /// A builder whose queries never time out, since the user sees their progress and can press Ctrl-C.
    pub(crate) fn worlds(&self) -> WorldBuilder {
        self.builder.clone().query_timeout(Duration::MAX)
    }

    /// For verbs that submit commands.
    pub(crate) async fn open_or_create(&self) -> Result<World, Failure> {
        self.keep(self.worlds().open(&self.location).await)
    }

    /// Read models do not follow in the background here: only those that the verb queries are brought up to date.
    pub(crate) async fn open_existing(&self) -> Result<World, Failure> {
        self.keep(self.worlds().catch_up_every(None).open_existing(&self.location).await)
    }

    pub(crate) async fn open_read_only(&self) -> Result<World, Failure> {
        self.keep(self.worlds().open_read_only(&self.location).await)
    }

    /// Remembers a world, to close it when the session ends. If there is none, it adds a hint to the error.
    pub(crate) fn keep(&self, opened: Result<World, Error>) -> Result<World, Failure> {
        match opened {
            Ok(world) => {
                self.opened.borrow_mut().push(world.clone());
                Ok(world)
            }
            Err(Error::Storage(cause)) if cause.kind() == StorageErrorKind::NoWorld => {
                let hint = format!("name another with --db, or begin one with `{}`", self.command_line("run FILE"));
                Err(Failure::from(Error::Storage(cause)).hint(hint))
            }
            Err(Error::Storage(cause)) if cause.kind() == StorageErrorKind::Unsealed => {
                let [audit, adopt] =
                    ["audit", "seal --key FILE --adopt POSITION:HASH"].map(|words| self.command_line(words));
                Err(Failure::from(Error::Storage(cause)).hint(format!("`{audit}` prints the head for `{adopt}`")))
            }
            Err(error @ Error::CannotHold(_)) => {
                let activate = self.command_line("rules activate NAME");
                Err(Failure::from(error)
                    .hint(format!("keep the old shape, or stop the older release and run `{activate}`")))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// From now on a signal does not end the process, but is left to the verb.
    pub(crate) fn listen_for_signals(&self) -> Result<&Signals, Error> {
        if let Some(signals) = self.signals.get() {
            return Ok(signals);
        }
        let signals = Signals::listen()?;
        Ok(self.signals.get_or_init(|| signals))
    }

    pub(crate) fn was_interrupted(&self) -> bool {
        self.signals.get().and_then(Signals::heard) == Some(Signal::Interrupt)
    }

    /// What the user would type to do `words` in this world. It never shows a URL, which may hold a password.
    pub(crate) fn command_line(&self, words: &str) -> String {
        let mut line = self.name.to_string();
        if let Some(path) = self.location.path() {
            let path = path.to_string_lossy();
            if self.options.names_db && path != self.name.default_file() {
                line += &format!(" --db {}", shell_word(&path));
            }
        } else {
            if self.options.names_db {
                line += " --db URL";
            }
            if let Some(schema) = &self.options.world {
                line += &format!(" --world {}", shell_word(schema));
            }
        }
        format!("{line} {words}")
    }

    /// Reports the verb's failure, if it had one, and closes its worlds.
    pub(crate) async fn end(&self, outcome: Outcome) -> Status {
        self.out.flush();
        let status = outcome.unwrap_or_else(Failure::report);
        match self.close().await {
            Ok(()) => status,
            Err(failure) => status.max(failure.report()),
        }
    }

    async fn close(&self) -> Result<(), Failure> {
        for world in self.opened.take() {
            world.close().await?;
        }
        self.out.finish().map_err(Failure::cannot_write)
    }
}

/// The world at a path or a URL, which in PostgreSQL lies in `schema`.
pub(crate) fn location_of(place: OsString, schema: Option<&str>) -> Location {
    let location = Location::from(place);
    match schema {
        Some(schema) => location.world(schema),
        None => location,
    }
}

/// Awaits a query, with a bar for the read model that it drives.
pub(crate) async fn with_progress<T>(world: &World, query: impl IntoFuture<Output = T>) -> T {
    tokio::select! {
        rows = query.into_future() => rows,
        never = draw_moving_read_model(world) => match never {},
    }
}

async fn draw_moving_read_model(world: &World) -> std::convert::Infallible {
    let bar = Bar::new();
    let mut before = Vec::<ProjectionStatus>::new();
    loop {
        tokio::time::sleep(LOOK_AT_PROGRESS_EVERY).await;
        let now = world.projections().await.unwrap_or_default();
        if let Some((moved, _)) = now.iter().zip(&before).find(|(now, before)| now.position != before.position) {
            bar.show(&moved.name, moved.position.get(), Some(moved.position.get().saturating_add(moved.lag)));
        }
        before = now;
    }
}

/// `text` as one word of a POSIX shell.
pub(crate) fn shell_word(text: &str) -> String {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "_-./:@+,".contains(c));
    if is_plain { text.to_owned() } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
