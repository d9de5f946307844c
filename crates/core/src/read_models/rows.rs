use std::fmt;

use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::{ProjectionError, Row, erased::RowStore};

/// A projection's tables, as its handlers have left them so far.
///
/// A key is the value of the key column, or a tuple of the key columns in the table's order.
pub struct Rows<'a>(&'a mut dyn RowStore);

impl<'a> Rows<'a> {
    #[doc(hidden)]
    pub fn new(store: &'a mut dyn RowStore) -> Self {
        Self(store)
    }

    /// The row with this key.
    ///
    /// Pass its error on with `?`, and do not panic on it: it may only mean that the row has yet to be fetched, after
    /// which the handler runs again.
    pub fn get<R: Row>(&mut self, key: impl Serialize) -> Result<Option<R>, ProjectionError> {
        let key = to_json(&key)?;
        let Some(row) = self.0.get(&R::TABLE, &key)? else { return Ok(None) };
        let misfit =
            |error| ProjectionError::new(format!("the row {key} of `{}` cannot be read: {error}", R::TABLE.name));
        serde_json::from_str(&row).map(Some).map_err(misfit)
    }

    /// Adds `row`, or replaces the one with its key.
    pub fn put<R: Row>(&mut self, row: &R) -> Result<(), ProjectionError> {
        self.0.put(&R::TABLE, &to_json(row)?)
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
        self.0.delete(&R::TABLE, &to_json(&key)?)
    }
}

fn to_json(value: &impl Serialize) -> Result<Box<RawValue>, ProjectionError> {
    to_raw_value(value).map_err(ProjectionError::new)
}

impl fmt::Debug for Rows<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rows").finish_non_exhaustive()
    }
}
