use std::{fmt, marker::PhantomData};

use serde::Serialize;

use crate::{
    Row,
    erased::{Clause, Operand},
};

/// Which rows of a read model to get, and in what order.
///
/// Rows that the order does not tell apart come in the order of their keys, so that pages never overlap. A column that
/// the table lacks, or a value that does not fit its column, makes the query fail as invalid. `None` stands for NULL.
#[must_use]
pub struct Query<R> {
    clauses: Vec<Clause>,
    row: PhantomData<fn() -> R>,
}

/// The methods of a query, for a type that has a field `clauses`. They are a macro since typed queries and queries by a
/// table's name take their values differently, and a trait would have to be imported.
#[doc(hidden)]
#[macro_export]
macro_rules! query_methods {
    ($value:ty, $operand:expr) => {
        $crate::query_methods! {
            $value, $operand,
            equal: Equal, "holds `value`";
            not_equal: NotEqual, "holds anything but `value`";
            above: Above, "is greater than `value`";
            at_least: AtLeast, "is `value` or greater";
            below: Below, "is less than `value`";
            at_most: AtMost, "is `value` or less";
        }

        /// Lowest `column` first, among rows that the order so far does not tell apart.
        pub fn ascending(self, column: &str) -> Self {
            self.with($crate::erased::Clause::Order { column: column.to_owned(), descending: false })
        }

        /// Highest `column` first, among rows that the order so far does not tell apart.
        pub fn descending(self, column: &str) -> Self {
            self.with($crate::erased::Clause::Order { column: column.to_owned(), descending: true })
        }

        /// At most this many rows.
        pub fn limit(self, rows: u64) -> Self {
            self.with($crate::erased::Clause::Limit(rows))
        }

        /// Skips this many rows first.
        pub fn offset(self, rows: u64) -> Self {
            self.with($crate::erased::Clause::Offset(rows))
        }

        /// Only rows that come after the page that gave `cursor`, which must have had the same order.
        ///
        /// Unlike an offset it neither repeats nor drops a row that kept its place in the order, and in an indexed
        /// order a late page costs what the first does.
        pub fn after(self, cursor: $crate::Cursor) -> Self {
            self.with($crate::erased::Clause::After(cursor))
        }

        /// Asks with the rights of `caller`: only for the rows that are granted to them, and only what an index serves.
        ///
        /// Unless that is the host, rows need a `limit` of at most 1,000, and an `offset` is at most 10,000. Without
        /// an order they come in that of the index which serves the filters.
        pub fn read_by(self, caller: impl Into<$crate::Caller>) -> Self {
            self.with($crate::erased::Clause::ReadBy(caller.into()))
        }

        fn with(mut self, clause: $crate::erased::Clause) -> Self {
            self.clauses.push(clause);
            self
        }
    };
    ($value:ty, $operand:expr, $($method:ident: $comparison:ident, $words:literal;)*) => {$(
        #[doc = concat!("Only rows whose `column` ", $words, ".")]
        pub fn $method(self, column: &str, value: $value) -> Self {
            let (column, comparison) = (column.to_owned(), $crate::erased::Comparison::$comparison);
            self.with($crate::erased::Clause::Filter { column, comparison, operand: $operand(value) })
        }
    )*};
}

impl<R: Row> Query<R> {
    /// Every row.
    pub fn all() -> Self {
        Self { clauses: Vec::new(), row: PhantomData }
    }

    query_methods!(impl Serialize, Operand::typed);

    #[doc(hidden)]
    pub fn into_clauses(self) -> Vec<Clause> {
        self.clauses
    }
}

impl<R> Clone for Query<R> {
    fn clone(&self) -> Self {
        Self { clauses: self.clauses.clone(), row: PhantomData }
    }
}

impl<R> fmt::Debug for Query<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Query").field(&self.clauses).finish()
    }
}
