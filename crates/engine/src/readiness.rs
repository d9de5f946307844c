//! Finds out whether a command could be stored, without storing one, and whether the derived data can be read.

use std::sync::atomic::Ordering;

use turnlog_core::{StreamId, Timestamp, Version};
use turnlog_runtime::{
    Appointment, Errand,
    store::{Access, StorageError, Transaction, Versions},
};

use crate::{Engine, Error, ProjectionStatus, writer::require_admitted};

/// The trial rows together take more room than the longest command, so that a disk with a few pages left is not called
/// usable.
const TRIAL_ROWS: usize = 256;
const TRIAL_BYTES_PER_ROW: usize = 1000;

impl Engine {
    /// Says why no command could be stored now, or not every one. It holds the write lock for a moment.
    ///
    /// Only a write tells of a full disk, so after a commit has failed it makes one, which leaves nothing behind.
    pub fn obstacle_to_writing(&self) -> Result<Option<String>, Error> {
        let writing = self.store.begin(Access::Append)?;
        require_admitted(&*writing, self.settings.key.clone(), self.listeners.floor.clone())?;
        if let Some(newer) = self.newer_than_this_program(&writing.versions()?) {
            return Ok(Some(format!("the world has {newer}, which is newer than this program's: upgrade it")));
        }
        if self.listeners.has_failed.load(Ordering::Relaxed) {
            write_and_take_back(&*writing)?;
            writing.commit().map_err(StorageError::from)?;
            self.listeners.has_failed.store(false, Ordering::Relaxed);
        }
        Ok(None)
    }

    /// Fails unless the agenda can be read. Like [`Engine::probe_read_models`], it waits for no other reader.
    pub fn probe_agenda(&self) -> Result<(), Error> {
        self.store.begin(Access::Probe)?.appointments_of(None, Timestamp::default(), 1)?;
        Ok(())
    }

    /// How each read model stands.
    pub fn probe_read_models(&self) -> Result<Vec<ProjectionStatus>, Error> {
        self.read_models().statuses_in(&*self.store.begin(Access::Probe)?)
    }

    fn newer_than_this_program(&self, versions: &Versions) -> Option<String> {
        if let Some((rule_set, version)) = self.registry.newer_rules(versions).pop_first() {
            return Some(format!("version {version} of the rules `{rule_set}`"));
        }
        let is_newer =
            |(name, schema): &(&String, &u32)| self.registry.schema_of(name).is_some_and(|ours| ours < **schema);
        versions.schemas.iter().find(is_newer).map(|(event_type, schema)| format!("`{event_type}` in schema {schema}"))
    }
}

/// Adds and removes trial rows, to test for disk space. They go into the agenda, which is written under the log's lock
/// and takes any text.
fn write_and_take_back(writing: &dyn Transaction) -> Result<(), Error> {
    let mut rows = Vec::new();
    for number in 0..TRIAL_ROWS {
        rows.push(Appointment {
            stream: StreamId::new("_trial", &number.to_string())?,
            version: Version::default(),
            errand: Errand::Unknown,
            due: None,
            wake: Timestamp::default(),
            tries: 0,
            trouble: Some("-".repeat(TRIAL_BYTES_PER_ROW)),
        });
    }
    writing.replace_appointments(&[], &rows)?;
    Ok(writing.replace_appointments(&Vec::from_iter(rows.iter().map(|row| &row.stream)), &[])?)
}
