//! Where a world is, and connections to it with turnlog's settings.

use std::{
    fs,
    io::ErrorKind,
    path::{self, Path, PathBuf},
    time::{Duration, SystemTime},
};

use rusqlite::{Connection, OpenFlags, config::DbConfig};
use turnlog_core::Timestamp;
use turnlog_runtime::store::{Mode, StorageError, StorageErrorKind as Kind, Stored};

use crate::{
    at_rest::{self, AtRest, beside},
    error::explain,
    lock_wait,
};

/// A WAL that begins again is cut back to this at most. A long one lets a checkpoint write much-changed pages only once.
pub(crate) const WAL_BYTES: u64 = 48 << 20;

/// Where a world is, and how to open it.
#[derive(Debug, Clone)]
pub(crate) struct WorldFile {
    /// What SQLite is given to open.
    path: PathBuf,
    /// Nothing for a private world, which no second connection can reach.
    pub(crate) paths: Option<Paths>,
    /// What messages call it.
    pub(crate) name: String,
    pub(crate) mode: Mode,
    pub(crate) lock_timeout: Duration,
}

/// All are absolute, so that a change of the working directory changes none.
#[derive(Debug, Clone)]
pub(crate) struct Paths {
    /// As the caller spelled it, with any symbolic links.
    pub(crate) given: PathBuf,
    /// The file that `given` led to when the world was opened.
    pub(crate) main: PathBuf,
    pub(crate) wal: PathBuf,
    /// The WAL's index, which processes share as memory.
    pub(crate) index: PathBuf,
}

impl WorldFile {
    /// Makes an empty file if there is none and `mode` allows it.
    pub(crate) fn file(path: &Path, mode: Mode, lock_timeout: Duration) -> Stored<Self> {
        let name = path.display().to_string();
        // SQLite would take some relative paths for a URI or for memory.
        let given = path::absolute(path)
            .map_err(|error| StorageError::new(Kind::Other, format!("{name:?} is no path to a world: {error}")))?;
        let place = Self { path: given.clone(), paths: None, name, mode, lock_timeout };
        if given.is_dir() {
            return Err(place.fault(Kind::NotAWorld, "is a folder, not a database"));
        }
        // SQLite takes a file of one byte for an empty one, and would write over it.
        if given.metadata().is_ok_and(|file| file.len() == 1) {
            return Err(place.fault(Kind::NotAWorld, "is not a database"));
        }
        if matches!(given.try_exists(), Ok(false)) {
            place.create_file()?;
        }
        let main = fs::canonicalize(&given).map_err(|error| {
            place.fault(Kind::Other, &format!("cannot be opened: check its folder and permissions ({error})"))
        })?;
        let paths = Paths { given, wal: beside(&main, "-wal"), index: beside(&main, "-shm"), main: main.clone() };
        Ok(Self { path: main, paths: Some(paths), ..place })
    }

    fn create_file(&self) -> Stored<()> {
        if self.mode != Mode::Create {
            return Err(self.no_world());
        }
        if self.path.parent().is_some_and(|folder| !folder.exists()) {
            return Err(self.fault(Kind::Other, "cannot be created: its folder does not exist"));
        }
        self.keep_orphaned_wal()?;
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
        self.explain(Connection::open_with_flags(&self.path, flags)).map(drop)
    }

    /// SQLite deletes a WAL that it finds beside a new file, though it may hold the last commits of one that was moved.
    fn keep_orphaned_wal(&self) -> Stored<()> {
        let wal = beside(&self.path, "-wal");
        // The second look is for a process that has created the world meanwhile.
        if !wal.metadata().is_ok_and(|wal| wal.len() > 0) || self.path.exists() {
            return Ok(());
        }
        let kept = beside(&wal, &format!(".orphaned-{}", Timestamp::from(SystemTime::now()).unix_micros()));
        // A link and not a move, which could take the WAL from under such a process.
        match fs::hard_link(&wal, &kept) {
            Ok(()) => tracing::warn!(kept = %kept.display(), "a -wal lay where a new world is made, and has been kept"),
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(_) => {
                return Err(self.fault(Kind::Displaced, "is missing, but its -wal is not: put it back, or delete both"));
            }
        }
        Ok(())
    }

    pub(crate) fn private(special_path: &str) -> Self {
        let (path, name) = (special_path.into(), "the temporary world".to_owned());
        Self { path, paths: None, name, mode: Mode::Create, lock_timeout: Duration::ZERO }
    }

    pub(crate) fn is_private(&self) -> bool {
        self.paths.is_none()
    }

    pub(crate) fn is_scratch(&self) -> bool {
        self.path.as_os_str().is_empty()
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
        self.paths.as_ref().is_some_and(|paths| paths.wal.metadata().is_ok_and(|file| file.len() > 0))
    }

    /// Opens a connection, and writes nothing to the file. One to a file at rest is good for one transaction only.
    pub(crate) fn connect(&self) -> Stored<(Connection, Option<AtRest>)> {
        // Even a reader opens for writing where it may, so that the last one to close can remove the WAL.
        let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let mut connection = self.explain(Connection::open_with_flags(&self.path, flags))?;
        self.explain(connection.busy_handler(Some(lock_wait::handler)))?;
        lock_wait::limit(self.lock_timeout);
        let at_rest = self.paths.as_ref().and_then(|paths| AtRest::detect(&connection, &paths.main));
        if at_rest.is_some() {
            connection = self.explain(at_rest::connect_without_wal(&self.path))?;
        }
        // Otherwise the quoted name of a missing column would be read as a string.
        self.explain(connection.set_db_config(DbConfig::SQLITE_DBCONFIG_DQS_DML, false))?;
        // Otherwise a statement with a bound LIMIT would be compiled again each time that it runs.
        self.explain(connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_QPSG, true))?;
        connection.set_prepared_statement_cache_capacity(128);
        Ok((connection, at_rest))
    }

    /// Readies a connection to a file that is known to be a world.
    pub(crate) fn configure(&self, connection: &Connection, writes: bool) -> Stored<()> {
        // In WAL mode anything less than FULL can lose acknowledged commits on power loss, and on macOS so can a sync
        // without `fullfsync`. Readers need both, because the last connection to close makes a checkpoint.
        self.explain(connection.execute_batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON"))?;
        if !writes {
            return self.explain(connection.execute_batch("PRAGMA query_only = ON"));
        }
        // Otherwise renaming a table would rewrite the views on it, and fail if any view lacked a table just then.
        self.explain(connection.set_db_config(DbConfig::SQLITE_DBCONFIG_LEGACY_ALTER_TABLE, true))?;
        // After a commit that has split a page SQLite visits every page in its cache, which soon costs more than reading
        // one again. Only changed pages may overfill it, so that none is written twice.
        self.explain(connection.execute_batch("PRAGMA cache_size = -8000; PRAGMA cache_spill = -24000"))?;
        let settings = format!("PRAGMA wal_autocheckpoint = 0; PRAGMA journal_size_limit = {WAL_BYTES}");
        self.explain(connection.execute_batch(&settings))?;
        // Otherwise a table's first page would keep a copy of the personal values that it held before it was split.
        self.explain(connection.execute_batch("PRAGMA secure_delete = FAST"))
    }
}

/// Keeps `connection` from moving the WAL into the main file and deleting it, should it be the last to close.
pub(crate) fn leave_wal_alone(connection: &Connection) {
    let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn readers_sync_their_checkpoints_as_fully_as_writers() {
        for writes in [false, true] {
            let connection = Connection::open_in_memory().unwrap();
            connection.execute_batch("PRAGMA synchronous = OFF").unwrap();
            WorldFile::private(":memory:").configure(&connection, writes).unwrap();
            let setting = |name| connection.pragma_query_value(None, name, |row| row.get::<_, i64>(0)).unwrap();
            assert_eq!((setting("synchronous"), setting("fullfsync")), (2, 1));
        }
    }
}
