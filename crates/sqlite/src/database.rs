//! SQLite as one of the databases that the shared SQL runs on.

use turnlog_runtime::store::{Access, Mode, StorageErrorKind as Kind, Stored};
use turnlog_sql::{Database, Dialect, Session};

use crate::{loan::Loan, pool::Pool, session::SqliteSession};

impl Database for Pool {
    const DIALECT: &'static Dialect = &Dialect {
        is_remote: false,
        text: "TEXT",
        integer: "INTEGER",
        boolean: "INTEGER",
        table_options: "STRICT, WITHOUT ROWID",
        ascending: "ASC",
        descending: "DESC",
        members: "json_each($1)",
        // A row that keeps its size is overwritten where it stands.
        blanked: |column| format!("printf('%*s', length(CAST({column} AS BLOB)), '')"),
        among: |select| format!("IN ({select})"),
        each_with: |table, condition| format!("CROSS JOIN {table} WHERE {condition}"),
        table_names: "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view')",
    };

    fn begin(&self, access: Access<'_>) -> Stored<Box<dyn Session + '_>> {
        let writes = access.writes();
        if writes && self.place().mode == Mode::ReadOnly {
            return Err(self.place().fault(Kind::ReadOnly, "was opened for reading only"));
        }
        let loan = Loan::begin(self, writes).inspect_err(|_| self.close_if_lost())?;
        Ok(Box::new(SqliteSession(loan)))
    }

    fn scrub(&self) -> Stored<()> {
        Pool::scrub(self)
    }

    fn close(&self) {
        Pool::close(self);
    }
}
