//! A projection's rows as its handlers see them: what they have written, over what is stored.

use serde_json::value::RawValue;
use turnlog_core::{ProjectionError, Table, erased::RowStore};

use crate::{Cell, RowChanges, cells};

/// Gets the stored row with a key.
pub type RowSource<'a> = dyn Fn(&Table, &[Cell]) -> Result<Option<Vec<Cell>>, ProjectionError> + 'a;

pub(crate) struct Overlay<'a> {
    pub(crate) changes: &'a mut [RowChanges],
    pub(crate) stored: &'a RowSource<'a>,
}

impl Overlay<'_> {
    fn changes_to(&mut self, table: &Table) -> Result<&mut RowChanges, ProjectionError> {
        let found = self.changes.iter_mut().find(|changes| changes.table.name == table.name);
        found.ok_or_else(|| ProjectionError::new(format!("its plan does not declare the table `{}`", table.name)))
    }
}

impl RowStore for Overlay<'_> {
    fn get(&mut self, table: &Table, key: &RawValue) -> Result<Option<String>, ProjectionError> {
        let key = cells::from_key(table, key).map_err(ProjectionError::new)?;
        let row = match self.changes_to(table)?.get(&key) {
            Some(changed) => changed,
            None => (self.stored)(table, &key)?,
        };
        Ok(row.map(|row| cells::to_json(table.columns, &row)))
    }

    fn put(&mut self, table: &Table, row: &RawValue) -> Result<(), ProjectionError> {
        let row = cells::from_row(table, row).map_err(ProjectionError::new)?;
        self.changes_to(table)?.put(&row);
        Ok(())
    }

    fn delete(&mut self, table: &Table, key: &RawValue) -> Result<(), ProjectionError> {
        let key = cells::from_key(table, key).map_err(ProjectionError::new)?;
        self.changes_to(table)?.delete(&key);
        Ok(())
    }
}
