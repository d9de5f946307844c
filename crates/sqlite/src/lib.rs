//! turnlog's SQLite store. Programs use it through the `turnlog` crate.

mod at_rest;
mod connect;
mod database;
mod error;
mod schema;
mod session;

use std::{path::Path, time::Duration};

use turnlog_runtime::store::{Mode, Store, Stored};
use turnlog_sql::SqlStore;

use crate::{connect::Place, database::Sqlite};

/// Opens the world in the file at `path`. Nothing waits longer than `lock_timeout` for another program's lock.
pub fn open(path: &Path, mode: Mode, lock_timeout: Duration) -> Stored<impl Store + use<>> {
    SqlStore::new(Sqlite::open(Place::file(path, mode, lock_timeout)?)?)
}

/// Makes a world in memory.
pub fn in_memory() -> Stored<impl Store> {
    SqlStore::new(Sqlite::open(Place::private(":memory:"))?)
}

/// Makes a world that spills into a temporary file, which SQLite deletes however the process ends.
pub fn scratch() -> Stored<impl Store> {
    SqlStore::new(Sqlite::open(Place::private(""))?)
}
