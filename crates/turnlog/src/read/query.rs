use std::time::Instant;

use futures_util::future::BoxFuture;
use serde_json::value::RawValue;
use turnlog_core::erased::{Clause, Operand};
use turnlog_runtime::{Cell, Select, cells};

use crate::{Error, Invalid, Query, Row, World};

impl World {
    /// Rows of a read model. They show every command that was acknowledged before the call, in any process.
    ///
    /// If the read model cannot come that far, the query fails as [`Error::Stalled`] or [`Error::Behind`].
    ///
    /// ```
    /// use turnlog::{character::Create, levels::{LevelKind, LevelRow}};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// world.submit(Create::new("ann")?).await?;
    ///
    /// let top_ten = world.query(LevelRow::of_kind(LevelKind::Character).limit(10)).await?;
    /// assert_eq!(top_ten.len(), 1);
    /// # Ok(()) }
    /// ```
    pub async fn query<R: Row>(&self, query: Query<R>) -> Result<Vec<R>, Error> {
        self.select(Select::of(query)?, cells::to_row).await
    }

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

    async fn select<R: Send + 'static>(
        &self,
        select: Select,
        read: impl Fn(&[Cell]) -> Result<R, Invalid> + Send + 'static,
    ) -> Result<Vec<R>, Error> {
        let (name, asked) = (self.engine().registry().table(select.table.name)?.0.name, Instant::now());
        self.derive(name, move |engine| {
            let rows =
                engine.read_models().query(&select, engine.settings().query_timeout.saturating_sub(asked.elapsed()))?;
            let misfit = |cause| Error::Defect(format!("the read model `{name}` needs a rebuild: {cause}"));
            rows.iter().map(|row| read(row).map_err(misfit)).collect()
        })
        .await
    }
}

/// A query by the name of a table. Await it.
///
/// A value is written `Ann`, `12` or `true`, by its column's type. Rows that the order does not tell apart come in
/// the order of their keys.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct TableQuery {
    world: World,
    table: String,
    clauses: Vec<Clause>,
}

impl TableQuery {
    turnlog_core::query_methods!(&str, Operand::text);
}

impl IntoFuture for TableQuery {
    type Output = Result<Vec<Box<RawValue>>, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let known = *self.world.engine().registry().table(&self.table)?.1;
            self.world.select(Select::new(&known, self.clauses)?, move |row| cells::present(&known, row)).await
        })
    }
}
