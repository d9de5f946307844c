//! Derives again what a world holds beside its log and its read models.

use turnlog_core::Position;
use turnlog_runtime::{
    DerivedData,
    store::{Access, StorageError, Stored, Transaction, Versions, pages},
};

use crate::{Engine, Error, Observer, Progress};

/// What progress calls the part of a rebuild of the indexes that holds the lock.
const COMMANDS_WAIT: &str = "indexes, while commands wait";

impl Engine {
    /// Drops the stored states, and gives the head's position.
    pub fn delete_snapshots(&self, observer: &Observer<'_>) -> Result<Position, Error> {
        self.under_lock(DerivedData::Snapshots.name(), observer, |writing, _| writing.delete_snapshots())
    }

    /// Builds the log's indexes anew, and gives the head's position. No index can be built beside writers, so it says
    /// that commands will wait before it takes the lock.
    pub fn rebuild_indexes(&self, observer: &Observer<'_>) -> Result<Position, Error> {
        // This reads the whole log, and so is done without the lock.
        let needs_versions = !self.are_versions_sound(observer)?;
        tracing::info!("commands wait until the log's indexes are built anew");
        Progress::report(observer, COMMANDS_WAIT, 0, None)?;
        self.under_lock(COMMANDS_WAIT, observer, |writing, is_stopped| {
            writing.delete_agenda()?;
            if needs_versions {
                writing.derive_versions()?;
            }
            // Last, since on PostgreSQL readers wait from the swap of the indexes until the commit.
            writing.rebuild_indexes(is_stopped)
        })
    }

    fn are_versions_sound(&self, observer: &Observer<'_>) -> Result<bool, Error> {
        let reading = self.store.begin(Access::Read)?;
        let (head, stored) = (reading.head()?.position(), reading.versions()?);
        drop(reading);
        let mut logged = Versions::default();
        for page in pages(&*self.store, head) {
            let page = page?;
            for entry in &page.entries {
                logged.note(entry);
            }
            Progress::report(observer, DerivedData::Indexes.name(), page.through.get(), Some(head.get()))?;
        }
        Ok(logged == stored)
    }

    /// Stores nothing if `observer` stops it before the commit.
    fn under_lock(
        &self,
        task: &str,
        observer: &Observer<'_>,
        write: impl FnOnce(&dyn Transaction, &dyn Fn() -> bool) -> Stored<()>,
    ) -> Result<Position, Error> {
        let report = || Progress::report(observer, task, 0, None);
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
