use std::{fmt, marker::PhantomData};

use serde::Serialize;

use crate::{
    Invalid, Row,
    runtime::{Comparison, Select},
};

/// Which rows of a read model to get, and in what order.
///
/// Rows that the order does not tell apart come in the order of their keys, so that pages never overlap. A column that
/// the table lacks, or a value that does not fit its column, makes the query fail as invalid.
#[must_use]
pub struct Query<R> {
    pub(crate) select: Result<Select, Invalid>,
    row: PhantomData<fn() -> R>,
}

impl<R: Row> Query<R> {
    /// Every row.
    pub fn all() -> Self {
        Self { select: Ok(Select::all(R::TABLE)), row: PhantomData }
    }

    /// Only rows whose `column` holds `value`. `None` matches NULL.
    pub fn equal(self, column: &str, value: impl Serialize) -> Self {
        self.filter(column, Comparison::Equal, &value)
    }

    /// Only rows whose `column` holds anything but `value`.
    pub fn not_equal(self, column: &str, value: impl Serialize) -> Self {
        self.filter(column, Comparison::NotEqual, &value)
    }

    /// Only rows whose `column` is greater than `value`.
    pub fn above(self, column: &str, value: impl Serialize) -> Self {
        self.filter(column, Comparison::Above, &value)
    }

    /// Only rows whose `column` is `value` or greater.
    pub fn at_least(self, column: &str, value: impl Serialize) -> Self {
        self.filter(column, Comparison::AtLeast, &value)
    }

    /// Only rows whose `column` is less than `value`.
    pub fn below(self, column: &str, value: impl Serialize) -> Self {
        self.filter(column, Comparison::Below, &value)
    }

    /// Only rows whose `column` is `value` or less.
    pub fn at_most(self, column: &str, value: impl Serialize) -> Self {
        self.filter(column, Comparison::AtMost, &value)
    }

    /// Lowest `column` first, among rows that the order so far does not tell apart.
    pub fn ascending(self, column: &str) -> Self {
        self.with(|select| select.order_by(column, false))
    }

    /// Highest `column` first, among rows that the order so far does not tell apart.
    pub fn descending(self, column: &str) -> Self {
        self.with(|select| select.order_by(column, true))
    }

    /// At most this many rows.
    pub fn limit(self, rows: u64) -> Self {
        self.with(|select| Ok(Select { limit: Some(rows), ..select }))
    }

    /// Skips this many rows first.
    pub fn offset(self, rows: u64) -> Self {
        self.with(|select| Ok(Select { offset: rows, ..select }))
    }

    fn filter(self, column: &str, comparison: Comparison, value: &impl Serialize) -> Self {
        self.with(|select| select.filter(column, comparison, value))
    }

    fn with(self, change: impl FnOnce(Select) -> Result<Select, Invalid>) -> Self {
        Self { select: self.select.and_then(change), row: PhantomData }
    }
}

impl<R> Clone for Query<R> {
    fn clone(&self) -> Self {
        Self { select: self.select.clone(), row: PhantomData }
    }
}

impl<R> fmt::Debug for Query<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Query").field(&self.select).finish()
    }
}
