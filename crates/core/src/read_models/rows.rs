use std::fmt;

use serde::Serialize;

use crate::{
    ProjectionError, Row, Table,
    runtime::{RowChanges, RowSource, cells},
};

/// A projection's tables, as its handlers have left them so far.
///
/// A key is the value of the key column, or a tuple of the key columns in the table's order.
pub struct Rows<'a> {
    pub(crate) changes: &'a mut [RowChanges],
    pub(crate) stored: &'a RowSource<'a>,
}

impl Rows<'_> {
    /// The row with this key.
    ///
    /// Pass its error on with `?`, and do not panic on it: it may only mean that the row has yet to be fetched, after
    /// which the handler runs again.
    pub fn get<R: Row>(&mut self, key: impl Serialize) -> Result<Option<R>, ProjectionError> {
        let key = cells::from_key(&R::TABLE, &key).map_err(ProjectionError::new)?;
        let row = match self.changes_to(&R::TABLE)?.get(&key) {
            Some(changed) => changed,
            None => (self.stored)(&R::TABLE, &key)?,
        };
        row.map(|row| cells::to_row(&row).map_err(ProjectionError::new)).transpose()
    }

    /// Adds `row`, or replaces the one with its key.
    pub fn put<R: Row>(&mut self, row: &R) -> Result<(), ProjectionError> {
        let row = cells::from_row(row).map_err(ProjectionError::new)?;
        self.changes_to(&R::TABLE)?.put(&row);
        Ok(())
    }

    /// Changes the row with this key, which must exist. `change` leaves the key as it is.
    pub fn update<R: Row>(&mut self, key: impl Serialize, change: impl FnOnce(&mut R)) -> Result<(), ProjectionError> {
        let mut row = self.get::<R>(&key)?.ok_or_else(|| {
            let key = serde_json::to_string(&key).unwrap_or_default();
            ProjectionError::new(format!("the table `{}` has no row {key}", R::TABLE.name))
        })?;
        change(&mut row);
        self.put(&row)
    }

    /// Removes the row with this key, if there is one.
    pub fn delete<R: Row>(&mut self, key: impl Serialize) -> Result<(), ProjectionError> {
        let key = cells::from_key(&R::TABLE, &key).map_err(ProjectionError::new)?;
        self.changes_to(&R::TABLE)?.delete(&key);
        Ok(())
    }

    fn changes_to(&mut self, table: &Table) -> Result<&mut RowChanges, ProjectionError> {
        self.changes
            .iter_mut()
            .find(|changes| changes.table.name == table.name)
            .ok_or_else(|| ProjectionError::new(format!("its plan does not declare the table `{}`", table.name)))
    }
}

impl fmt::Debug for Rows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").finish_non_exhaustive()
    }
}
