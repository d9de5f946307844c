//! What differs from one database to the next.

use std::{fmt, ops::ControlFlow};

use turnlog_core::{
    Timestamp,
    runtime::store::{Access, CommitError, Stored},
};

use crate::{Cells, SqlType, Value};

/// The words that the databases do not share.
#[derive(Debug)]
pub struct Dialect {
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
    /// Selects the names of the world's tables.
    pub table_names: &'static str,
}

/// The connections to one world.
pub trait Database: fmt::Debug + Send + Sync + 'static {
    const DIALECT: &'static Dialect;

    /// Begins a transaction. One that writes fails if the world's format has become newer than this release's.
    fn begin(&self, access: Access<'_>) -> Stored<Box<dyn Session + '_>>;

    /// See `Store::on_append`.
    fn on_append(&self, _wake: Box<dyn Fn() + Send + Sync>) {}

    fn close(&self);
}

/// Many rows for one table.
#[derive(Debug)]
pub struct Insert<'a> {
    pub table: &'a str,
    pub columns: &'a [(&'a str, SqlType)],
    /// A row replaces the one that agrees with it in these columns. With none, a collision is an error.
    pub replacing: &'a [&'a str],
    /// Row after row.
    pub values: &'a [Value<'a>],
}

impl Insert<'_> {
    /// The columns' names, quoted and separated by commas.
    pub fn column_list(&self) -> String {
        crate::select::quoted(self.columns.iter().map(|(name, _)| *name))
    }
}

/// A transaction, which rolls back when it is dropped. Parameters are written `$1`, `$2`.
pub trait Session {
    /// Visits the rows until `visit` breaks, without holding them all in memory.
    fn query(
        &self,
        sql: &str,
        parameters: &[Value<'_>],
        visit: &mut dyn FnMut(&dyn Cells) -> ControlFlow<()>,
    ) -> Stored<()>;

    fn execute(&self, sql: &str, parameters: &[Value<'_>]) -> Stored<()>;

    /// Runs statements that make, rename or drop tables and indexes.
    fn define(&self, sql: &str) -> Stored<()>;

    /// Takes a number of round trips that does not grow with the rows.
    fn insert(&self, rows: &Insert<'_>) -> Stored<()>;

    /// The server's clock, if there is a server.
    fn now(&self) -> Stored<Option<Timestamp>>;

    /// How the log's tables and append-only guards differ from what the migrations make.
    fn inspect_guards(&self) -> Stored<Vec<String>>;

    /// How the log's indexes differ from what they should be.
    fn inspect_indexes(&self) -> Stored<Vec<String>>;

    fn rebuild_indexes(&self) -> Stored<()>;

    fn commit(self: Box<Self>) -> Result<(), CommitError>;
}

impl dyn Session + '_ {
    /// Every row, as `read` makes it.
    pub fn collect<T>(&self, sql: &str, parameters: &[Value<'_>], read: impl Fn(&dyn Cells) -> T) -> Stored<Vec<T>> {
        let mut rows = Vec::new();
        self.query(sql, parameters, &mut |row| {
            rows.push(read(row));
            ControlFlow::Continue(())
        })?;
        Ok(rows)
    }
}
