//! Reads a world that this process may not write to, and that nobody has open.
//!
//! SQLite would first make a WAL beside it. In a read-only folder it cannot. Beside a read-only file it leaves one that
//! is read-only too, and that keeps every writer out even when the file no longer is.

use std::{
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use rusqlite::{Connection, ErrorCode, OpenFlags};

/// A file that holds the whole world. It is read without locks, so what is read counts only while it is unchanged.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct AtRest {
    path: PathBuf,
    modified: SystemTime,
    bytes: u64,
}

impl AtRest {
    /// Something, if `unused` is a connection to such a file.
    pub(crate) fn behind(unused: &Connection, path: &Path) -> Option<Self> {
        let file = Self::look_at(path)?;
        let is_alone = ["-wal", "-journal"].iter().all(|suffix| beside(path, suffix).try_exists().is_ok_and(|is| !is));
        let folder_is_read_only = || {
            let first_read = unused.query_row("PRAGMA user_version", [], |_| Ok(()));
            first_read.is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::ReadOnly))
        };
        (is_alone && (unused.is_readonly("main") == Ok(true) || folder_is_read_only())).then_some(file)
    }

    fn look_at(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        Some(Self { path: path.to_owned(), modified: file.modified().ok()?, bytes: file.len() })
    }

    pub(crate) fn is_unchanged(&self) -> bool {
        Self::look_at(&self.path).as_ref() == Some(self)
    }

    pub(crate) fn connect(&self) -> rusqlite::Result<Connection> {
        let path: String = self.path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        Connection::open_with_flags(format!("file:{path}?immutable=1"), flags)
    }
}

/// The file that SQLite keeps beside the database at `path`, or beside the one that `path` links to.
pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned()).into_os_string();
    name.push(suffix);
    name.into()
}
