//! The suite that every store must pass, in a file and in memory.

#![allow(clippy::unwrap_used, reason = "these are tests")]

use std::{path::PathBuf, time::Duration};

use tempfile::TempDir;
use turnlog_runtime::store::{Mode, Store, Stored};
use turnlog_testkit::conformance::Site;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn file(&self) -> PathBuf {
        self.0.path().join("world.db")
    }
}

impl Site for Folder {
    fn open(&self, mode: Mode) -> Stored<Box<dyn Store>> {
        Ok(Box::new(turnlog_sqlite::open(&self.file(), mode, Duration::from_secs(60))?))
    }

    fn run_sql(&self, sql: &str) -> Result<(), String> {
        rusqlite::Connection::open(self.file()).unwrap().execute_batch(sql).map_err(|error| error.to_string())
    }
}

mod in_a_file {
    use super::*;

    turnlog_testkit::store_tests!((&*Folder::new().open(Mode::Create).unwrap()));
    turnlog_testkit::site_tests!((&Folder::new()));
}

mod in_memory {
    turnlog_testkit::store_tests!((&turnlog_sqlite::in_memory().unwrap()));
}
