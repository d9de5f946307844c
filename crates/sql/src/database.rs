//! What differs from one database to the next.

use std::{fmt, ops::ControlFlow};

use turnlog_core::{Column, Timestamp};
use turnlog_runtime::store::{Access, CommitError, Stored};

use crate::value::{Cells, SqlType, Value};

/// The words that the databases do not share.
#[derive(Debug)]
pub struct Dialect {
    /// See `Transaction::is_remote`.
    pub is_remote: bool,
    /// A type of text that compares by its bytes.
    pub text: &'static str,
    pub integer: &'static str,
    pub boolean: &'static str,
    /// What follows the columns of a read model's `CREATE TABLE`.
    pub table_options: &'static str,
    /// The directions in which NULL counts as the lowest value.
    pub ascending: &'static str,
    pub descending: &'static str,
    /// The members of the JSON object in `$1`, as a table with the columns `key` and `value`.
    pub members: &'static str,
    /// What a column of text is overwritten with to erase it. It is empty, or all spaces.
    pub blanked: fn(column: &str) -> String,
    /// Gives the SQL to put after a value, to test whether `select` yields it. The test must be able to use an index on
    /// the value.
    pub among: fn(select: &str) -> String,
    /// Follows a table in `FROM`, and looks up for each of its rows those of `table` that meet `condition`. No
    /// statistics, however stale, may turn that into a scan of `table`.
    pub each_with: fn(table: &str, condition: &str) -> String,
    /// Selects the names of the world's tables and views.
    pub table_names: &'static str,
}

impl Dialect {
    /// A column in `CREATE TABLE`, with the comma after it.
    pub(crate) fn column_definition(&self, column: &Column) -> String {
        let column_type = match column.column_type.into() {
            SqlType::Integer => self.integer,
            SqlType::Boolean => self.boolean,
            SqlType::Text | SqlType::Bytes => self.text,
        };
        format!("\"{}\" {column_type}, ", column.name)
    }
}

/// The connections to one world.
pub trait Database: fmt::Debug + Send + Sync + 'static {
    const DIALECT: &'static Dialect;

    /// Begins a transaction. One that writes fails if the world's format has become newer than this release's.
    ///
    /// For `Access::Append` it may leave taking the lock to the first query, which saves a round trip.
    fn begin(&self, access: Access<'_>) -> Stored<Box<dyn Session + '_>>;

    /// See `Store::on_append`.
    fn on_append(&self, _wake: Box<dyn Fn() + Send + Sync>) {}

    /// See `Store::scrub`.
    fn scrub(&self) -> Stored<()> {
        Ok(())
    }

    fn close(&self);
}

/// Many rows for one table.
#[derive(Debug)]
pub struct Insert<'a> {
    pub table: &'a str,
    pub columns: &'a [(&'a str, SqlType)],
    /// A row replaces the one that agrees with it in these columns. With none, a collision is an error.
    pub replacing: &'a [&'a str],
    /// The values of all rows in one list: the first row's, then the second's, and so on.
    pub values: &'a [Value<'a>],
}

impl Insert<'_> {
    /// The columns' names, quoted and separated by commas.
    pub fn column_list(&self) -> String {
        quoted(self.columns.iter().map(|(name, _)| *name))
    }
}

/// Puts each name in quotes, and commas between them.
pub(crate) fn quoted<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let mut list = String::with_capacity(128);
    for name in names {
        list.extend([if list.is_empty() { "\"" } else { ", \"" }, name, "\""]);
    }
    list
}

/// A transaction, which rolls back when it is dropped. Parameters are written `$1`, `$2`.
///
/// A store may hold back writes until the next query or the commit, which then reports their failure.
pub trait Session {
    /// Visits the rows until `visit` breaks, without holding them all in memory.
    fn query(
        &self,
        sql: &str,
        parameters: &[Value<'_>],
        visit: &mut dyn FnMut(&dyn Cells) -> ControlFlow<()>,
    ) -> Stored<()>;

    /// Like `query`, for a long result of which `visit` may want only the beginning.
    fn scan(
        &self,
        sql: &str,
        parameters: &[Value<'_>],
        visit: &mut dyn FnMut(&dyn Cells) -> ControlFlow<()>,
    ) -> Stored<()> {
        self.query(sql, parameters, visit)
    }

    /// Makes the next query fail as a conflict if `table` has been replaced since this transaction's snapshot.
    fn require_unswapped(&self, _table: &str) {}

    fn execute(&self, sql: &str, parameters: &[Value<'_>]) -> Stored<()>;

    /// Runs statements that make, rename or drop tables and indexes. Pass all of a transaction's in one call: a store
    /// that must wait for one table's readers undoes the script meanwhile, so that the other tables stay readable.
    fn define(&self, sql: &str) -> Stored<()>;

    /// The statement for `define` that frees the name `table`, whether or not there is such a table.
    fn removal(&self, table: &str) -> Stored<String> {
        Ok(format!("DROP TABLE IF EXISTS {table};"))
    }

    /// See `Derived::has_discarded`.
    fn has_discarded(&self) -> Stored<bool> {
        Ok(false)
    }

    /// See `Derived::sweep_discarded`.
    fn sweep_discarded(&self, _rows: u64) -> Stored<()> {
        Ok(())
    }

    /// Whether a new table with a row for each event is to be stored joined to the log.
    fn joins_to_log(&self) -> bool {
        false
    }

    /// Takes a number of round trips that does not grow with the rows.
    fn insert(&self, rows: &Insert<'_>) -> Stored<()>;

    /// Whether the last transaction that wrote through this database was committed without a failure, and nobody else has
    /// committed since. False if that cannot be told.
    fn is_undisturbed(&self) -> bool {
        false
    }

    /// The server's clock, if there is a server.
    fn now(&self) -> Stored<Option<Timestamp>>;

    /// How the log's tables and append-only guards differ from what the migrations make.
    fn inspect_guards(&self) -> Stored<Vec<String>>;

    /// How the log's indexes differ from what they should be.
    fn inspect_indexes(&self) -> Stored<Vec<String>>;

    /// See `Derived::rebuild_indexes`.
    fn rebuild_indexes(&self, is_stopped: &dyn Fn() -> bool) -> Stored<()>;

    /// See `Transaction::allow_pauses`.
    fn allow_pauses(&self) -> Stored<()> {
        Ok(())
    }

    fn commit(self: Box<Self>) -> Result<(), CommitError>;
}

impl dyn Session + '_ {
    /// Every row, as `read` makes it.
    pub fn collect<T>(&self, sql: &str, parameters: &[Value<'_>], read: impl Fn(&dyn Cells) -> T) -> Stored<Vec<T>> {
        let mut rows = Vec::new();
        self.for_each(sql, parameters, |row| rows.push(read(row)))?;
        Ok(rows)
    }

    pub(crate) fn for_each(
        &self,
        sql: &str,
        parameters: &[Value<'_>],
        mut visit: impl FnMut(&dyn Cells),
    ) -> Stored<()> {
        self.query(sql, parameters, &mut |row| {
            visit(row);
            ControlFlow::Continue(())
        })
    }

    /// Runs `query` if the rows belong to few `entries`, and otherwise `scan`, which costs more statements.
    pub(crate) fn query_or_scan(
        &self,
        entries: u64,
        (sql, parameters): (&str, &[Value<'_>]),
        visit: &mut dyn FnMut(&dyn Cells) -> ControlFlow<()>,
    ) -> Stored<()> {
        if entries <= 2048 { self.query(sql, parameters, visit) } else { self.scan(sql, parameters, visit) }
    }
}
