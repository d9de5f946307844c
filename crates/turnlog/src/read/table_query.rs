use std::io;

use futures_util::future::BoxFuture;
use serde_json::value::RawValue;
use turnlog_core::erased::{Clause, Operand};
use turnlog_runtime::cells;

use super::{
    Page, Ranked,
    question::{Question, unordered, unpaged},
};
use crate::{Error, Query, Row, World};

impl World {
    /// Like [`World::query`], for a table, filters and values that come as text. Its rows are JSON objects.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// # world.submit(turnlog::character::Create::new("ann")?).await?;
    /// let rows = world.query_table("levels").equal("active", "true").descending("id").limit(10).await?;
    /// assert!(rows[0].get().contains("ann"));
    /// # Ok(()) }
    /// ```
    pub fn query_table(&self, table: &str) -> TableQuery {
        TableQuery { world: self.clone(), table: table.to_owned(), clauses: Vec::new() }
    }

    /// Like [`World::query_table`], beginning with the table, filters and order of `query`.
    pub fn query_json<R: Row>(&self, query: Query<R>) -> TableQuery {
        TableQuery { clauses: query.into_clauses(), ..self.query_table(R::TABLE.name) }
    }
}

/// A query by the name of a table. Await it.
///
/// A value is written `Ann`, `12` or `true`, by its column's type. Rows that the order does not tell apart come in
/// the order of their keys.
#[derive(Debug, Clone)]
#[must_use = "it does nothing until it is awaited"]
pub struct TableQuery {
    world: World,
    table: String,
    clauses: Vec<Clause>,
}

impl TableQuery {
    turnlog_core::query_methods!(&str, Operand::text);

    /// Like [`World::page`].
    pub async fn page(self) -> Result<Page<Box<RawValue>>, Error> {
        self.question(|clauses| clauses)?.page().await
    }

    /// Like [`World::count`].
    pub async fn count(self) -> Result<u64, Error> {
        self.question(unordered)?.count().await
    }

    /// Like [`World::rank`], with the key as pairs of a column and its value. A column that a filter fixes may be left out.
    pub async fn rank(self, key: &[(&str, &str)]) -> Result<Option<Ranked<Box<RawValue>>>, Error> {
        let key = key.iter().map(|&(column, value)| (column.to_owned(), Operand::text(value))).collect();
        self.question(unpaged)?.rank(key).await
    }

    /// Hands each row to `visit` without keeping any, so that a table of any size can be written out. They are all of
    /// one moment.
    ///
    /// `visit` runs on a blocking thread within a read transaction, so it should write to a file and wait for nobody.
    pub async fn for_each_row(
        self,
        visit: impl FnMut(Box<RawValue>) -> io::Result<()> + Send + 'static,
    ) -> Result<(), Error> {
        self.question(|clauses| clauses)?.for_each(visit).await
    }

    fn question(self, choose: fn(Vec<Clause>) -> Vec<Clause>) -> Result<Question<Box<RawValue>>, Error> {
        Question::new(&self.world, &self.table, choose(self.clauses), cells::present)
    }
}

impl IntoFuture for TableQuery {
    type Output = Result<Vec<Box<RawValue>>, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move { self.question(|clauses| clauses)?.rows().await })
    }
}
