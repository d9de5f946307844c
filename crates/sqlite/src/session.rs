//! Statements within one transaction.

use std::ops::ControlFlow;

use rusqlite::{CachedStatement, Connection, Statement, types::ValueRef};
use turnlog_core::Timestamp;
use turnlog_migrations::SQLITE;
use turnlog_runtime::store::{CommitError, Stored};
use turnlog_sql::{Cells, Insert, Session, Value};

use crate::{database::Loan, error::explain_commit, schema};

pub(crate) struct SqliteSession<'a>(pub(crate) Loan<'a>);

impl SqliteSession<'_> {
    fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Stored<T> {
        let result = self.0.connection().and_then(work);
        self.0.confirm()?;
        self.0.database.place.explain(result)
    }
}

fn prepare<'a>(connection: &'a Connection, sql: &str, values: &[Value<'_>]) -> rusqlite::Result<CachedStatement<'a>> {
    // SQLite would number `$` parameters in the order in which they appear.
    let mut statement = connection.prepare_cached(&sql.replace('$', "?"))?;
    bind(&mut statement, values)?;
    Ok(statement)
}

fn bind(statement: &mut Statement<'_>, values: &[Value<'_>]) -> rusqlite::Result<()> {
    (1usize..).zip(values).try_for_each(|(index, value)| match *value {
        Value::Null => statement.raw_bind_parameter(index, rusqlite::types::Null),
        Value::Boolean(value) => statement.raw_bind_parameter(index, value),
        Value::Integer(number) => statement.raw_bind_parameter(index, number),
        Value::Text(text) => statement.raw_bind_parameter(index, text),
        Value::Bytes(bytes) => statement.raw_bind_parameter(index, bytes),
    })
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
        self.run(|connection| {
            let mut statement = prepare(connection, sql, parameters)?;
            let mut rows = statement.raw_query();
            while rows.next()?.is_some_and(|row| visit(&Row(row)).is_continue()) {}
            Ok(())
        })
    }

    fn execute(&self, sql: &str, parameters: &[Value<'_>]) -> Stored<()> {
        self.run(|connection| prepare(connection, sql, parameters)?.raw_execute().map(drop))
    }

    fn define(&self, sql: &str) -> Stored<()> {
        self.run(|connection| connection.execute_batch(sql))
    }

    fn insert(&self, rows: &Insert<'_>) -> Stored<()> {
        if rows.values.is_empty() {
            return Ok(());
        }
        // After a failure the whole transaction is rolled back, so FAIL is enough, and needs no statement journal.
        let on_conflict = if rows.replacing.is_empty() { "FAIL" } else { "REPLACE" };
        let places = vec!["?"; rows.columns.len()].join(", ");
        let sql = format!("INSERT OR {on_conflict} INTO {} ({}) VALUES ({places})", rows.table, rows.column_list());
        self.run(|connection| {
            let mut statement = connection.prepare_cached(&sql)?;
            for row in rows.values.chunks(rows.columns.len().max(1)) {
                bind(&mut statement, row)?;
                statement.raw_execute()?;
            }
            Ok(())
        })
    }

    fn now(&self) -> Stored<Option<Timestamp>> {
        Ok(None)
    }

    fn inspect_guards(&self) -> Stored<Vec<String>> {
        self.run(|connection| schema::differences(connection, &["table", "trigger"]))
    }

    fn inspect_indexes(&self) -> Stored<Vec<String>> {
        self.run(|connection| {
            let mut findings = schema::differences(connection, &["index"])?;
            for table in ["entries", "events"] {
                let mut check = connection.prepare(&format!("PRAGMA integrity_check({table})"))?;
                for finding in check.query_map([], |row| row.get::<_, String>(0))? {
                    findings.extend(Some(finding?).filter(|finding| finding != "ok"));
                }
            }
            Ok(findings)
        })
    }

    fn rebuild_indexes(&self, _is_stopped: &dyn Fn() -> bool) -> Stored<()> {
        schema::INDEXES.iter().try_for_each(|index| self.define(&format!("DROP INDEX IF EXISTS {index}")))?;
        self.define(SQLITE.derived)
    }

    fn commit(mut self: Box<Self>) -> Result<(), CommitError> {
        let committed = self.0.connection().and_then(|connection| connection.prepare_cached("COMMIT")?.execute([]));
        committed.map_err(|error| explain_commit(&self.0.database.place.name, &error))?;
        self.0.count_commit();
        Ok(())
    }
}
