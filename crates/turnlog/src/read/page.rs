use crate::Cursor;

/// Some rows of a query, and the way to the next ones.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Page<R> {
    /// As many as the query's limit allows.
    pub rows: Vec<R>,
    /// What to give to [`after`](crate::Query::after) for the next page. The last page has none.
    pub cursor: Option<Cursor>,
}

/// A row and where it stands among the rows of a query.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ranked<R> {
    /// 1 for the first row. No two share a rank, since rows that tie come in the order of their keys.
    pub rank: u64,
    /// The row.
    pub row: R,
}
