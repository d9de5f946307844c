//! Derives again what a world holds beside its log and its read models. Commands wait meanwhile.

use turnlog_core::Position;
use turnlog_runtime::store::{Access, StorageError, Stored, Transaction};

use crate::{Engine, Error};

impl Engine {
    /// Drops the stored states, and gives the head's position.
    pub fn delete_snapshots(&self) -> Result<Position, Error> {
        self.under_lock(|writing| writing.delete_snapshots())
    }

    /// Builds the log's indexes anew, and gives the head's position.
    pub fn rebuild_indexes(&self) -> Result<Position, Error> {
        self.under_lock(|writing| {
            writing.delete_agenda()?;
            writing.derive_versions()?;
            // Last, since on PostgreSQL readers wait from the swap of the indexes until the commit.
            writing.rebuild_indexes()
        })
    }

    fn under_lock(&self, write: impl FnOnce(&dyn Transaction) -> Stored<()>) -> Result<Position, Error> {
        let writing = self.store.begin(Access::Append)?;
        write(&*writing)?;
        let head = writing.head()?;
        writing.commit().map_err(StorageError::from)?;
        Ok(head.position())
    }
}
