//! The positions of durable consumers.

use std::collections::BTreeMap;

use turnlog_core::Position;
use turnlog_runtime::store::{Access, StorageError};

use crate::{Engine, Error};

impl Engine {
    /// Each consumer's name and position.
    pub fn consumers(&self) -> Result<BTreeMap<String, Position>, Error> {
        Ok(self.reading()?.consumers()?)
    }

    /// Stores and gives what `update` makes of a consumer's position. Without a position the consumer is forgotten.
    pub fn update_consumer(
        &self,
        name: &str,
        update: impl FnOnce(Option<Position>) -> Option<Position>,
    ) -> Result<Option<Position>, Error> {
        let writing = self.store.begin(Access::Derive("consumers"))?;
        let position = update(writing.consumers()?.remove(name));
        writing.save_consumer(name, position)?;
        writing.commit().map_err(StorageError::from)?;
        Ok(position)
    }
}
