//! Statements within one transaction.

use std::ops::ControlFlow;

use rusqlite::{CachedStatement, Connection, Statement, types::ValueRef};
use turnlog_core::Timestamp;
use turnlog_migrations::SQLITE;
use turnlog_runtime::store::{CommitError, Stored};
use turnlog_sql::{Cells, Insert, Session, Value};

use crate::{definitions, discarded, loan::Loan, schema};

pub(crate) struct SqliteSession<'a>(pub(crate) Loan<'a>);

fn prepare<'a>(connection: &'a Connection, sql: &str, values: &[Value<'_>]) -> rusqlite::Result<CachedStatement<'a>> {
    // SQLite would number `$` parameters in the order in which they appear.
    let mut statement = connection.prepare_cached(&sql.replace('$', "?"))?;
    bind(&mut statement, values)?;
    Ok(statement)
}

fn bind(statement: &mut Statement<'_>, values: &[Value<'_>]) -> rusqlite::Result<()> {
    for (index, value) in (1usize..).zip(values) {
        match *value {
            Value::Null => statement.raw_bind_parameter(index, rusqlite::types::Null),
            Value::Boolean(value) => statement.raw_bind_parameter(index, value),
            Value::Integer(number) => statement.raw_bind_parameter(index, number),
            Value::Text(text) => statement.raw_bind_parameter(index, text),
            Value::Bytes(bytes) => statement.raw_bind_parameter(index, bytes),
        }?;
    }
    Ok(())
}

struct Row<'a>(&'a rusqlite::Row<'a>);

impl Cells for Row<'_> {
    fn get(&self, column: usize) -> Value<'_> {
        match self.0.get_ref(column) {
            Ok(ValueRef::Integer(number)) => Value::Integer(number),
            Ok(ValueRef::Text(bytes)) => str::from_utf8(bytes).map_or(Value::Bytes(bytes), Value::Text),
            Ok(ValueRef::Blob(bytes)) => Value::Bytes(bytes),
            Ok(ValueRef::Null | ValueRef::Real(_)) | Err(_) => Value::Null,
        }
    }
}

impl Session for SqliteSession<'_> {
    fn query(
        &self,
        sql: &str,
        parameters: &[Value<'_>],
        visit: &mut dyn FnMut(&dyn Cells) -> ControlFlow<()>,
    ) -> Stored<()> {
        self.0.run(|connection| {
            let mut statement = prepare(connection, sql, parameters)?;
            let mut rows = statement.raw_query();
            while let Some(row) = rows.next()? {
                if visit(&Row(row)).is_break() {
                    break;
                }
            }
            Ok(())
        })
    }

    fn execute(&self, sql: &str, parameters: &[Value<'_>]) -> Stored<()> {
        self.0.run(|connection| prepare(connection, sql, parameters)?.raw_execute().map(drop))
    }

    fn define(&self, sql: &str) -> Stored<()> {
        self.0.run(|connection| connection.execute_batch(sql))
    }

    fn removal(&self, table: &str) -> Stored<String> {
        self.0.run(|connection| discarded::removal(connection, table))
    }

    fn has_discarded(&self) -> Stored<bool> {
        Ok(self.0.run(discarded::first)?.is_some())
    }

    fn sweep_discarded(&self, rows: u64) -> Stored<()> {
        self.0.run(|connection| discarded::sweep(connection, rows))
    }

    /// A scratch database holds rows of another world's events.
    fn joins_to_log(&self) -> bool {
        !self.0.place().is_scratch()
    }

    fn insert(&self, rows: &Insert<'_>) -> Stored<()> {
        if rows.values.is_empty() {
            return Ok(());
        }
        // ABORT keeps a journal to undo each statement. FAIL does not, and any failure rolls back the transaction anyway.
        let on_conflict = if rows.replacing.is_empty() { "FAIL" } else { "REPLACE" };
        let places = vec!["?"; rows.columns.len()].join(", ");
        let sql = format!("INSERT OR {on_conflict} INTO {} ({}) VALUES ({places})", rows.table, rows.column_list());
        self.0.run(|connection| {
            let mut statement = connection.prepare_cached(&sql)?;
            for row in rows.values.chunks(rows.columns.len().max(1)) {
                bind(&mut statement, row)?;
                statement.raw_execute()?;
            }
            Ok(())
        })
    }

    fn is_undisturbed(&self) -> bool {
        self.0.is_undisturbed
    }

    fn now(&self) -> Stored<Option<Timestamp>> {
        Ok(None)
    }

    fn inspect_guards(&self) -> Stored<Vec<String>> {
        self.0.run(|connection| definitions::differences(connection, &["table", "trigger"]))
    }

    fn inspect_indexes(&self) -> Stored<Vec<String>> {
        self.0.run(|connection| {
            let mut findings = definitions::differences(connection, &["index"])?;
            for table in ["entries", "events"] {
                let mut check = connection.prepare(&format!("PRAGMA integrity_check({table})"))?;
                for finding in check.query_map([], |row| row.get::<_, String>(0))? {
                    let finding = finding?;
                    if finding != "ok" {
                        findings.push(finding);
                    }
                }
            }
            Ok(findings)
        })
    }

    fn rebuild_indexes(&self, _is_stopped: &dyn Fn() -> bool) -> Stored<()> {
        for index in schema::INDEXES {
            self.define(&format!("DROP INDEX IF EXISTS {index}"))?;
        }
        self.define(SQLITE.derived)
    }

    fn commit(self: Box<Self>) -> Result<(), CommitError> {
        self.0.commit()
    }
}
