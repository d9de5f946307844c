//! The connections to one world.

use std::sync::Arc;

use parking_lot::Mutex;
use turnlog_runtime::store::{Access, Mode, StorageErrorKind as Kind, Stored};
use turnlog_sql::{Database, Dialect, Session};

use crate::{
    begin::TransactionKind, dialect::DIALECT, listener::Listener, place::WorldSchema, pool::Pool, schema,
    session::PostgresSession,
};

#[derive(Debug)]
pub(crate) struct Postgres {
    place: Arc<WorldSchema>,
    pool: Pool,
    listeners: Mutex<Vec<Listener>>,
}

impl Postgres {
    pub(crate) fn open(place: WorldSchema) -> Stored<Self> {
        let pool = Pool::default();
        schema::prepare(&place, &pool)?;
        Ok(Self { place: Arc::new(place), pool, listeners: Mutex::default() })
    }
}

impl Database for Postgres {
    const DIALECT: &'static Dialect = &DIALECT;

    fn begin(&self, access: Access<'_>) -> Stored<Box<dyn Session + '_>> {
        if access.writes() && self.place.mode == Mode::ReadOnly {
            return Err(self.place.error(Kind::ReadOnly, "was opened for reading only"));
        }
        let session = PostgresSession::begin(&self.place, &self.pool, TransactionKind::of(access))?;
        if let Access::Derive(_) = access {
            // The caller counts on having the lock once this returns.
            session.flush()?;
        }
        Ok(Box::new(session))
    }

    fn on_append(&self, wake: Box<dyn Fn() + Send + Sync>) {
        if let Some(listener) = Listener::start(self.place.clone(), wake) {
            self.listeners.lock().push(listener);
        }
    }

    fn close(&self) {
        self.listeners.lock().clear();
        self.pool.close();
    }
}
