//! Connections with turnlog's settings.

use std::{
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use rusqlite::{Connection, OpenFlags, config::DbConfig};
use turnlog_runtime::store::{Mode, StorageError, StorageErrorKind as Kind, Stored};

use crate::{
    at_rest::{AtRest, beside},
    error::explain,
};

/// How often a waiting process tries the lock. SQLite's own handler backs off to 100 ms, and starves behind a busy writer.
pub(crate) const LOCK_POLL: Duration = Duration::from_micros(700);

/// Where a world is, and how to open it.
#[derive(Debug)]
pub(crate) struct Place {
    path: PathBuf,
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) mode: Mode,
    pub(crate) lock_timeout: Duration,
    /// No second connection can reach it.
    pub(crate) is_private: bool,
}

impl Place {
    pub(crate) fn file(path: &Path, mode: Mode, lock_timeout: Duration) -> Stored<Self> {
        let name = path.display().to_string();
        // SQLite would take some relative paths for a URI or for memory.
        let path = std::path::absolute(path)
            .map_err(|error| StorageError::new(Kind::Other, format!("{name:?} is no path to a world: {error}")))?;
        let place = Self { path, name, mode, lock_timeout, is_private: false };
        if place.path.is_dir() {
            return Err(place.fault(Kind::NotAWorld, "is a folder, not a database"));
        }
        // SQLite takes a file of one byte for an empty one, and would write over it.
        if place.path.metadata().is_ok_and(|file| file.len() == 1) {
            return Err(place.fault(Kind::NotAWorld, "is not a database"));
        }
        if mode != Mode::Create && place.path.try_exists().is_ok_and(|exists| !exists) {
            return Err(place.no_world());
        }
        if place.path.parent().is_some_and(|folder| !folder.exists()) {
            return Err(place.fault(Kind::Other, "cannot be created: its folder does not exist"));
        }
        Ok(place)
    }

    pub(crate) fn private(special_path: &str) -> Self {
        let (path, name) = (special_path.into(), "the temporary world".to_owned());
        Self { path, name, mode: Mode::Create, lock_timeout: Duration::ZERO, is_private: true }
    }

    pub(crate) fn fault(&self, kind: Kind, cause: &str) -> StorageError {
        StorageError::new(kind, format!("{} {cause}", self.name))
    }

    pub(crate) fn no_world(&self) -> StorageError {
        StorageError::new(Kind::NoWorld, format!("there is no world at {}", self.name))
    }

    pub(crate) fn explain<T>(&self, result: rusqlite::Result<T>) -> Stored<T> {
        result.map_err(|error| explain(&self.name, &error))
    }

    pub(crate) fn has_filled_wal(&self) -> bool {
        beside(&self.path, "-wal").metadata().is_ok_and(|file| file.len() > 0)
    }

    /// Opens a connection, and writes nothing to the file. One to a file at rest is good for one transaction only.
    pub(crate) fn connect(&self, may_create: bool) -> Stored<(Connection, Option<AtRest>)> {
        // Even a reader opens for writing where it may, so that the last one to close can remove the WAL.
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, may_create);
        let mut connection = self.explain(Connection::open_with_flags(&self.path, flags))?;
        let (timeout, mut since) = (self.lock_timeout, Instant::now());
        let keep_waiting = move |tries| {
            since = if tries == 0 { Instant::now() } else { since };
            thread::sleep(LOCK_POLL);
            since.elapsed() < timeout
        };
        self.explain(connection.busy_handler(Some(keep_waiting)))?;
        let at_rest = AtRest::behind(&connection, &self.path).filter(|_| !self.is_private);
        if let Some(file) = &at_rest {
            connection = self.explain(file.connect())?;
        }
        // Otherwise the quoted name of a missing column would be read as a string.
        self.explain(connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false))?;
        connection.set_prepared_statement_cache_capacity(128);
        Ok((connection, at_rest))
    }

    /// Readies a connection to a file that is known to be a world.
    pub(crate) fn configure(&self, connection: &Connection, writes: bool) -> Stored<()> {
        let settings = match writes {
            // In WAL mode anything less than FULL can lose acknowledged commits on power loss. A longer WAL lets a
            // checkpoint write the much-changed index pages once instead of many times.
            true => {
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA cache_size = -24000;
                 PRAGMA wal_autocheckpoint = 8000; PRAGMA journal_size_limit = 67108864;"
            }
            false => "PRAGMA query_only = ON;",
        };
        self.explain(connection.execute_batch(settings))
    }
}
