use std::time::Instant;

use futures_util::future::BoxFuture;
use serde_json::value::RawValue;
use turnlog_core::runtime::{Cell, ColumnType, Comparison, Select, cells};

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
        let select = self.engine().registry.table(table).map(|(_, known)| Select::all(known.table));
        TableQuery { world: self.clone(), select }
    }

    async fn select<R: Send + 'static>(
        &self,
        select: Select,
        read: fn(&[Cell]) -> Result<R, Invalid>,
    ) -> Result<Vec<R>, Error> {
        let (name, asked) = (self.engine().registry.table(select.table.name)?.0.name, Instant::now());
        self.derive(name, move |engine| {
            let rows =
                engine.read_models.query(&select, engine.settings.query_timeout.saturating_sub(asked.elapsed()))?;
            let misfit = |cause| Error::Defect(format!("the read model `{name}` needs a rebuild: {cause}"));
            rows.iter().map(|row| read(row).map_err(misfit)).collect()
        })
        .await
    }
}

/// A query by the name of a table. Await it.
///
/// Rows that the order does not tell apart come in the order of their keys.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct TableQuery {
    world: World,
    select: Result<Select, Invalid>,
}

impl TableQuery {
    /// Only rows whose `column` holds the value that is written `text`: `Ann`, `12` or `true`, by the column's type.
    pub fn equal(self, column: &str, text: &str) -> Self {
        self.filter(column, Comparison::Equal, text)
    }

    /// Like [`TableQuery::equal`], for rows whose `column` holds anything but that value.
    pub fn not_equal(self, column: &str, text: &str) -> Self {
        self.filter(column, Comparison::NotEqual, text)
    }

    /// Like [`TableQuery::equal`], for rows whose `column` is greater than that value.
    pub fn above(self, column: &str, text: &str) -> Self {
        self.filter(column, Comparison::Above, text)
    }

    /// Like [`TableQuery::equal`], for rows whose `column` is that value or greater.
    pub fn at_least(self, column: &str, text: &str) -> Self {
        self.filter(column, Comparison::AtLeast, text)
    }

    /// Like [`TableQuery::equal`], for rows whose `column` is less than that value.
    pub fn below(self, column: &str, text: &str) -> Self {
        self.filter(column, Comparison::Below, text)
    }

    /// Like [`TableQuery::equal`], for rows whose `column` is that value or less.
    pub fn at_most(self, column: &str, text: &str) -> Self {
        self.filter(column, Comparison::AtMost, text)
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

    fn filter(self, column: &str, comparison: Comparison, text: &str) -> Self {
        self.with(|select| {
            let holds_text = select.column(column)?.column_type == ColumnType::Text;
            match serde_json::from_str::<&RawValue>(text).ok().filter(|_| !holds_text) {
                Some(value) => select.filter(column, comparison, &value),
                None => select.filter(column, comparison, &text),
            }
        })
    }

    fn with(self, change: impl FnOnce(Select) -> Result<Select, Invalid>) -> Self {
        Self { select: self.select.and_then(change), ..self }
    }
}

impl IntoFuture for TableQuery {
    type Output = Result<Vec<Box<RawValue>>, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move {
            let select = self.select?;
            let to_json = self.world.engine().registry.table(select.table.name)?.1.to_json;
            self.world.select(select, to_json).await
        })
    }
}
