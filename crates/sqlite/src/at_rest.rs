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
    /// Nothing unless the file at `path` is at rest. `unused` is a connection to it that has not read yet.
    pub(crate) fn detect(unused: &Connection, path: &Path) -> Option<Self> {
        let file = Self::look_at(path)?;
        if ["-wal", "-journal"].iter().any(|suffix| !matches!(beside(path, suffix).try_exists(), Ok(false))) {
            return None;
        }
        if unused.is_readonly("main") == Ok(true) {
            return Some(file);
        }
        // Only an attempt to make the WAL shows that the folder is read-only.
        let error = unused.query_row("PRAGMA user_version", [], |_| Ok(())).err()?;
        (error.sqlite_error_code() == Some(ErrorCode::ReadOnly)).then_some(file)
    }

    fn look_at(path: &Path) -> Option<Self> {
        let file = fs::metadata(path).ok()?;
        Some(Self { path: path.to_owned(), modified: file.modified().ok()?, bytes: file.len() })
    }

    pub(crate) fn is_unchanged(&self) -> bool {
        Self::look_at(&self.path).as_ref() == Some(self)
    }
}

/// A connection that reads the main file alone, and takes no locks.
pub(crate) fn connect_without_wal(path: &Path) -> rusqlite::Result<Connection> {
    let path: String = path.as_os_str().as_encoded_bytes().iter().map(|byte| format!("%{byte:02x}")).collect();
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    Connection::open_with_flags(format!("file:{path}?immutable=1"), flags)
}

/// The path of a file that SQLite keeps beside the database at `path`.
pub(crate) fn beside(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
