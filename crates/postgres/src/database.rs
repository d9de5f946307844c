//! The connections to one world.

use std::sync::Arc;

use parking_lot::Mutex;
use turnlog_runtime::store::{Access, Mode, StorageErrorKind as Kind, Stored};
use turnlog_sql::{Database, Dialect, Session};

use crate::{listener::Listener, opening::Opening, place::Place, pool::Pool, session::PostgresSession};

#[derive(Debug)]
pub(crate) struct Postgres {
    pub(crate) place: Arc<Place>,
    pub(crate) pool: Pool,
    listeners: Mutex<Vec<Listener>>,
}

impl Postgres {
    pub(crate) fn new(place: Place) -> Self {
        Self { place: Arc::new(place), pool: Pool::default(), listeners: Mutex::default() }
    }
}

impl Database for Postgres {
    const DIALECT: &'static Dialect = &Dialect {
        is_remote: true,
        text: r#"text COLLATE "C""#,
        integer: "bigint",
        boolean: "boolean",
        table_options: "",
        ascending: "ASC NULLS FIRST",
        descending: "DESC NULLS LAST",
        members: "json_each_text($1::json)",
        among: |select| format!("= ANY (ARRAY({select}))"),
        // The offset keeps the planner from merging the subquery into a join of its own choice.
        each_with: |table, condition| {
            format!("CROSS JOIN LATERAL (SELECT * FROM {table} WHERE {condition} OFFSET 0) AS {table}")
        },
        // Unlike `pg_class`, `pg_depend` has an index by schema, which matters in a database of many worlds.
        table_names: "SELECT relname FROM pg_depend JOIN pg_class ON pg_class.oid = objid \
            WHERE refclassid = 'pg_namespace'::regclass AND refobjid = quote_ident(current_schema())::regnamespace \
            AND classid = 'pg_class'::regclass AND relkind IN ('r', 'p', 'v', 'm', 'f')",
    };

    fn begin(&self, access: Access<'_>) -> Stored<Box<dyn Session + '_>> {
        if access != Access::Read && self.place.mode == Mode::ReadOnly {
            return Err(self.place.fault(Kind::ReadOnly, "was opened for reading only"));
        }
        let session = PostgresSession::begin(self, Opening::of(access))?;
        if let Access::Derive(_) = access {
            session.flush()?;
        }
        Ok(Box::new(session))
    }

    fn on_append(&self, wake: Box<dyn Fn() + Send + Sync>) {
        self.listeners.lock().extend(Listener::start(self.place.clone(), wake));
    }

    fn close(&self) {
        self.listeners.lock().clear();
        self.pool.close();
    }
}
