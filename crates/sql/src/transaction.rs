//! What every statement of one transaction is written with.

use std::cell::RefCell;

use parking_lot::Mutex;
use turnlog_runtime::store::Stored;

use crate::{
    database::{Dialect, Session},
    tip::Tip,
    value::{Cells, Value},
};

/// The table that came with format 2, as did the columns `entries.caller` and `consumers.time`.
pub(crate) const SEALS: &str = "seals";
pub(crate) const PERSONAL: &str = "personal";

pub(crate) struct Sql<'a> {
    pub(crate) session: Box<dyn Session + 'a>,
    pub(crate) dialect: &'static Dialect,
    /// The tables that the world lacks.
    pub(crate) missing: Vec<&'static str>,
    /// Kept up with this transaction's own writes. `None` without the append lock, and once it is out of date.
    pub(crate) tip: RefCell<Option<Tip>>,
    /// Where a commit leaves it for the next transaction.
    pub(crate) last_tip: &'a Mutex<Option<Tip>>,
}

impl Sql<'_> {
    /// Runs `SELECT {columns} FROM {table} {rest}` on a derived table, which counts as empty if it is missing.
    pub(crate) fn collect_from<T>(
        &self,
        table: &str,
        (columns, rest): (&str, &str),
        parameters: &[Value<'_>],
        read: impl Fn(&dyn Cells) -> T,
    ) -> Stored<Vec<T>> {
        if self.missing.contains(&table) {
            return Ok(Vec::new());
        }
        self.session.collect(&format!("SELECT {columns} FROM {table} {rest}"), parameters, read)
    }
}
