//! Where a world is stored.

use std::{
    ffi::OsString,
    fmt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use turnlog_runtime::store::{Mode, Store};

use crate::Error;

/// Where a world is stored: an SQLite file, a PostgreSQL schema, or memory.
///
/// Text that begins with `postgres://` or `postgresql://` is a URL. Other text is a path, unless it holds `://` or
/// `password=`, which fails on opening. Neither `Display` nor `Debug` shows a password. PostgreSQL needs this
/// crate's feature `postgres`.
///
/// ```
/// use turnlog::Location;
///
/// let file = Location::from("game.db");
/// let schema = Location::from("postgres://app:hunter2@db.example/games").world("season_2");
/// assert!(!schema.to_string().contains("hunter2"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Location(pub(crate) Whereabouts);

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Whereabouts {
    File(PathBuf),
    Postgres {
        url: String,
        world: String,
    },
    Memory,
    /// Text that was meant for a server. It is not kept, since it may hold a password.
    Mistaken,
}

const DEFAULT_WORLD: &str = "turnlog";

impl Location {
    /// A new, empty world each time it is opened, which ends with its last handle.
    pub fn memory() -> Self {
        Self(Whereabouts::Memory)
    }

    /// Names the PostgreSQL schema that holds the world; `turnlog` by default. A file holds one world, and ignores this.
    #[must_use]
    pub fn world(self, name: impl Into<String>) -> Self {
        match self.0 {
            Whereabouts::Postgres { url, .. } => Self(Whereabouts::Postgres { url, world: name.into() }),
            other => Self(other),
        }
    }

    /// The file, if the world is stored in one.
    pub fn path(&self) -> Option<&Path> {
        match &self.0 {
            Whereabouts::File(path) => Some(path),
            _ => None,
        }
    }

    /// Blocks.
    pub(crate) fn open(&self, mode: Mode, timeout: Duration) -> Result<Arc<dyn Store>, Error> {
        Ok(match &self.0 {
            Whereabouts::File(path) => Arc::new(turnlog_sqlite::open(path, mode, timeout)?),
            Whereabouts::Memory => Arc::new(turnlog_sqlite::in_memory()?),
            Whereabouts::Mistaken => {
                let cause = "a world is at a path, or at a URL that begins with postgres:// or postgresql://";
                return Err(crate::Invalid::new(cause).into());
            }
            #[cfg(feature = "postgres")]
            Whereabouts::Postgres { url, world } => Arc::new(turnlog_postgres::open(url, world, mode, timeout)?),
            #[cfg(not(feature = "postgres"))]
            Whereabouts::Postgres { .. } => {
                return Err(crate::Invalid::new("this program was built without turnlog's feature `postgres`").into());
            }
        })
    }
}

impl From<&str> for Location {
    fn from(text: &str) -> Self {
        let scheme = text.split_once("://").map(|(scheme, _)| scheme.to_ascii_lowercase());
        Self(match scheme.as_deref() {
            Some("postgres" | "postgresql") => {
                Whereabouts::Postgres { url: text.to_owned(), world: DEFAULT_WORLD.to_owned() }
            }
            Some(_) => Whereabouts::Mistaken,
            None if text.to_ascii_lowercase().contains("password=") => Whereabouts::Mistaken,
            None => Whereabouts::File(text.into()),
        })
    }
}

impl From<&String> for Location {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for Location {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl From<OsString> for Location {
    fn from(text: OsString) -> Self {
        text.into_string().map_or_else(|path| PathBuf::from(path).into(), Self::from)
    }
}

impl From<PathBuf> for Location {
    fn from(path: PathBuf) -> Self {
        Self(Whereabouts::File(path))
    }
}

impl From<&PathBuf> for Location {
    fn from(path: &PathBuf) -> Self {
        path.clone().into()
    }
}

impl From<&Path> for Location {
    fn from(path: &Path) -> Self {
        path.to_owned().into()
    }
}

impl From<&Location> for Location {
    fn from(location: &Location) -> Self {
        location.clone()
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Whereabouts::File(path) => path.display().fmt(f),
            Whereabouts::Postgres { world, .. } => write!(f, "the PostgreSQL schema `{}`", world.escape_debug()),
            Whereabouts::Memory => f.write_str("memory"),
            Whereabouts::Mistaken => f.write_str("neither a path nor a PostgreSQL URL"),
        }
    }
}

impl fmt::Debug for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Location({self})")
    }
}
