use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use turnlog_core::erased::{Clause, Operand};
use turnlog_runtime::cells;

use super::{
    Page, Ranked,
    question::{Question, unordered, unpaged},
};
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
        self.question::<R>(query.into_clauses())?.rows().await
    }

    /// Like [`World::query`], with a cursor if the query's limit leaves rows out.
    ///
    /// ```
    /// use turnlog::{character::Create, levels::LevelRow};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// # for id in ["ann", "bob", "cy"] { world.submit(Create::new(id)?).await?; }
    /// let pairs = LevelRow::highest_first().limit(2);
    /// let first = world.page(pairs.clone()).await?;
    /// let second = world.page(pairs.after(first.cursor.ok_or("there are three")?)).await?;
    /// assert_eq!((second.rows.len(), second.cursor), (1, None));
    /// # Ok(()) }
    /// ```
    pub async fn page<R: Row>(&self, query: Query<R>) -> Result<Page<R>, Error> {
        self.question::<R>(query.into_clauses())?.page().await
    }

    /// How many rows meet the query's filters, on all of its pages.
    pub async fn count<R: Row>(&self, query: Query<R>) -> Result<u64, Error> {
        self.question::<R>(unordered(query.into_clauses()))?.count().await
    }

    /// Where the row with this key stands among the query's rows, on all of its pages. Nothing if it is not among them.
    ///
    /// A key is the value of the key column, or a tuple of the key columns. In an indexed order of a table that is
    /// [granted](crate::Plan::grant), the last rank is found about as fast as the first; otherwise the rows before it are read.
    pub async fn rank<R: Row>(&self, query: Query<R>, key: impl Serialize) -> Result<Option<Ranked<R>>, Error> {
        let key = key_values::<R>(&to_raw_value(&key).map_err(Invalid::new)?)?;
        self.question::<R>(unpaged(query.into_clauses()))?.rank(key).await
    }

    fn question<R: Row>(&self, clauses: Vec<Clause>) -> Result<Question<R>, Error> {
        let name = R::TABLE.name;
        if self.engine().registry().table(name).is_ok_and(|(_, known)| known.table != R::TABLE) {
            return Err(Error::Defect(format!("another table is registered as `{name}`")));
        }
        Question::new(self, name, clauses, |_, row, values| cells::to_row(row, values))
    }
}

fn key_values<R: Row>(key: &RawValue) -> Result<Vec<(String, Operand)>, Invalid> {
    let parts = cells::key_parts(&R::TABLE, key)?;
    Ok(parts.map(|(column, part)| (column.name.to_owned(), Operand::typed(part))).collect())
}
