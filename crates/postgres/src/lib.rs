//! turnlog's PostgreSQL store. Programs use it through the `turnlog` crate.
//!
//! Nothing outlives a transaction on the server: no prepared statement, setting or lock. So transaction poolers work.

mod begin;
mod connect;
mod connection;
mod database;
mod dialect;
mod error;
mod event_loop;
mod format;
mod inspect;
mod libpq;
mod listener;
mod pipeline;
mod place;
mod pool;
mod schema;
mod session;
mod statement;

use std::time::Duration;

use turnlog_runtime::store::{Mode, Store, Stored};
use turnlog_sql::SqlStore;

pub use crate::libpq::Environment;
use crate::{database::Postgres, place::WorldSchema};

/// Opens the world in `schema` of the database at `url`. `timeout` bounds each wait for a lock.
///
/// This and the store's calls block, so async code makes them through `spawn_blocking`. It may drop the store anywhere.
pub fn open(url: &str, schema: &str, mode: Mode, timeout: Duration) -> Stored<impl Store + use<>> {
    open_in(&Environment::of_this_process(), url, schema, mode, timeout)
}

/// Like [`open`], with other variables and another home than this process has.
pub fn open_in(
    environment: &Environment,
    url: &str,
    schema: &str,
    mode: Mode,
    timeout: Duration,
) -> Stored<impl Store + use<>> {
    SqlStore::new(Postgres::open(WorldSchema::new(environment, url, schema, mode, timeout)?)?)
}
