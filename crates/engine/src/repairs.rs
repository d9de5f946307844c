//! Derives again what a world holds beside its log and its read models. Commands wait meanwhile.

use turnlog_core::Position;
use turnlog_runtime::{
    DerivedData,
    store::{Access, StorageError, Stored, Transaction},
};

use crate::{Engine, Error, Observer, Progress};

impl Engine {
    /// Drops the stored states, and gives the head's position.
    pub fn delete_snapshots(&self, observer: &Observer<'_>) -> Result<Position, Error> {
        self.under_lock(&DerivedData::Snapshots, observer, |writing, _| writing.delete_snapshots())
    }

    /// Builds the log's indexes anew, and gives the head's position.
    pub fn rebuild_indexes(&self, observer: &Observer<'_>) -> Result<Position, Error> {
        self.under_lock(&DerivedData::Indexes, observer, |writing, is_stopped| {
            writing.delete_agenda()?;
            writing.derive_versions()?;
            // Last, since on PostgreSQL readers wait from the swap of the indexes until the commit.
            writing.rebuild_indexes(is_stopped)
        })
    }

    /// Stores nothing if `observer` stops it before the commit.
    fn under_lock(
        &self,
        data: &DerivedData,
        observer: &Observer<'_>,
        write: impl FnOnce(&dyn Transaction, &dyn Fn() -> bool) -> Stored<()>,
    ) -> Result<Position, Error> {
        let report = || Progress::report(observer, data.name(), 0, None);
        let writing = self.store.begin(Access::Append)?;
        report()?;
        let written = write(&*writing, &|| report().is_err());
        report()?;
        written?;
        let head = writing.head()?;
        writing.commit().map_err(StorageError::from)?;
        Ok(head.position())
    }
}
