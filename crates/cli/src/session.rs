//! What every verb works with: the world's location, the ways to open it, and the output.

use std::{cell::RefCell, time::Duration};

use turnlog::{Catalog, Error, Location, ProjectionStatus, StorageErrorKind, World, WorldBuilder};

use crate::{
    Program,
    arguments::{self, Options},
    failure::{Failure, Status},
    output::{Bar, Output},
};

const LOOK_AT_PROGRESS_EVERY: Duration = Duration::from_millis(200);

#[derive(Debug)]
pub(crate) struct Session {
    pub(crate) program: Program,
    pub(crate) catalog: Catalog,
    pub(crate) options: Options,
    pub(crate) location: Location,
    pub(crate) out: Output,
    opened: RefCell<Vec<World>>,
}

impl Session {
    pub(crate) fn new(program: Program, catalog: Catalog, options: Options) -> Result<Self, Failure> {
        if options.db.is_empty() {
            let message = format!("--db or {} is empty: give a path or a postgres:// URL", program.variable("DB"));
            return Err(Failure::new(Status::Invalid, message));
        }
        let location = options.world.iter().fold(Location::from(options.db.clone()), Location::world);
        Ok(Self { program, catalog, location, out: Output::new(options.json), options, opened: RefCell::default() })
    }

    /// Whoever waits for a read model here sees its progress, and can press Ctrl-C.
    pub(crate) fn worlds(&self) -> WorldBuilder {
        self.program.worlds.clone().query_timeout(Duration::MAX)
    }

    /// For verbs that submit commands.
    pub(crate) async fn open_or_create(&self) -> Result<World, Failure> {
        self.keep(self.worlds().open(&self.location).await)
    }

    /// For verbs that move the read models they need, and no others.
    pub(crate) async fn open_existing(&self) -> Result<World, Failure> {
        self.keep(self.worlds().catch_up_every(None).open_existing(&self.location).await)
    }

    pub(crate) async fn open_read_only(&self) -> Result<World, Failure> {
        self.keep(self.worlds().open_read_only(&self.location).await)
    }

    /// Has a world closed when the session ends.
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
            Err(error) => Err(error.into()),
        }
    }

    /// What the user would type to do `words` in this world. It never shows a URL, which may hold a password.
    pub(crate) fn command_line(&self, words: &str) -> String {
        let name = &self.program.name;
        let place = match self.location.path().map(|path| path.to_string_lossy()) {
            Some(path) if self.options.names_db && path != arguments::default_file(&self.program) => {
                format!(" --db {}", shell_word(&path))
            }
            Some(_) => String::new(),
            None => {
                let schema = self.options.world.as_deref().map(|world| format!(" --world {}", shell_word(world)));
                format!("{}{}", if self.options.names_db { " --db URL" } else { "" }, schema.unwrap_or_default())
            }
        };
        format!("{name}{place} {words}")
    }

    pub(crate) async fn end(&self) -> Result<(), Failure> {
        for world in self.opened.take() {
            world.close().await?;
        }
        self.out.finish()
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
    let (bar, mut before) = (Bar::new(), Vec::<ProjectionStatus>::new());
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
