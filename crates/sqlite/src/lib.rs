//! turnlog's SQLite store. Programs use it through the `turnlog` crate.

mod at_rest;
mod checkpoint;
mod copier;
mod database;
mod definitions;
mod discarded;
mod error;
mod files;
mod loan;
mod lock_wait;
mod place;
mod pool;
mod schema;
mod scrub;
mod session;
mod stamp;
mod stock;
#[cfg(test)]
mod tests;
mod writer;

use std::{path::Path, time::Duration};

use turnlog_runtime::store::{Mode, Store, Stored};
use turnlog_sql::SqlStore;

use crate::{place::WorldFile, pool::Pool};

/// Opens the world in the file at `path`. Nothing waits longer than `lock_timeout` for another program's lock.
pub fn open(path: &Path, mode: Mode, lock_timeout: Duration) -> Stored<impl Store + use<>> {
    SqlStore::new(Pool::open(WorldFile::file(path, mode, lock_timeout)?)?)
}

/// Makes a world in memory.
pub fn in_memory() -> Stored<impl Store> {
    SqlStore::new(Pool::open(WorldFile::private(":memory:"))?)
}

/// Makes a world that spills into a temporary file, which SQLite deletes however the process ends.
pub fn scratch() -> Stored<impl Store> {
    SqlStore::new(Pool::open(WorldFile::private(""))?)
}
