//! Compares the files at a world's paths with those that are open.

use std::{
    fs,
    time::{Duration, Instant},
};

use turnlog_runtime::store::{StorageErrorKind as Kind, Stored};

use super::{
    Files, Loss, examine, id_of,
    main_file::Change,
    require_one_name,
    stat::{id_and_bytes, stat},
    wal,
};
use crate::place::WorldFile;

/// A write that begins within `BREAK` of the check after the last commit skips its own check, unless all three files
/// were last checked more than `FULL_CHECK_EVERY` ago.
const BREAK: Duration = Duration::from_micros(200);
const FULL_CHECK_EVERY: Duration = Duration::from_millis(20);

impl Files {
    /// Fails unless the path names the files that are open. While nothing changes, that takes three system calls.
    pub(crate) fn check(&mut self, place: &WorldFile) -> Stored<()> {
        self.check_main_file_and_wal(place)?;
        if let Some(wal) = &self.wal
            && id_of(place, &self.paths.index)? != wal.index_id
        {
            return self.lose(place, "had its -shm deleted or replaced", false);
        }
        self.checked = Instant::now();
        Ok(())
    }

    /// Finds displaced files before a write, so that it fails cleanly and not with an unknown outcome. This check may
    /// be skipped, since the one after the commit is what guarantees that no commit to displaced files is acknowledged.
    pub(crate) fn check_before_writing(&mut self, place: &WorldFile) -> Stored<()> {
        let follows_commit = self.committed.is_some_and(|when| when.elapsed() < BREAK);
        if follows_commit && self.loss.is_none() && self.checked.elapsed() < FULL_CHECK_EVERY {
            return Ok(());
        }
        self.check(place)
    }

    /// Fails unless the commit is in the files that the path names, and tells how long the WAL's file is.
    pub(crate) fn check_after_commit(&mut self, place: &WorldFile) -> Stored<u64> {
        self.committed = None;
        self.check_main_file_and_wal(place)?;
        self.committed = Some(Instant::now());
        Ok(self.wal.as_ref().map_or(0, |wal| wal.bytes))
    }

    fn check_main_file_and_wal(&mut self, place: &WorldFile) -> Stored<()> {
        if let Some(loss) = &self.loss {
            return Err(loss.cause.clone());
        }
        let Some(found) = examine(place, stat(&self.paths.given))?.filter(|found| found.id == self.main.id()) else {
            if examine(place, stat(&self.paths.main))?.is_some_and(|found| found.id == self.main.id()) {
                let cause = "no longer leads to the world that was opened, because a link has changed. \
                             Restore the link, or open the world again";
                return Err(place.fault(Kind::Displaced, cause));
            }
            return self.lose(place, "was deleted, moved or replaced", true);
        };
        let mut change = Change::None;
        if found != self.main.stat {
            // Whoever follows a link that was left in its place looks for the WAL beside the new name.
            if examine(place, fs::symlink_metadata(&self.paths.main))?.is_symlink() {
                return self.lose(place, "was moved", true);
            }
            change = self.main.update(&self.paths.main, found, self.wal.as_ref().map(|wal| &wal.file));
        }
        if change == Change::Overwritten {
            return self.lose(place, "was overwritten", false);
        }
        self.check_wal(place, change)?;
        require_one_name(place, found)
    }

    fn check_wal(&mut self, place: &WorldFile, main_file: Change) -> Stored<()> {
        let Some(wal) = &mut self.wal else { return Ok(()) };
        let bytes = match examine(place, id_and_bytes(&self.paths.wal))? {
            Some((id, bytes)) if id == wal.id => bytes,
            other => {
                // A checkpoint would undo a restore, or pull the file from under a WAL that has commits of its own.
                let may_be_restored = main_file == Change::Unclear && !self.is_copying;
                let is_safe = !may_be_restored && other.is_none_or(|(_, bytes)| bytes == 0);
                return self.lose(place, "had its -wal deleted or replaced", is_safe);
            }
        };
        let is_resized = std::mem::replace(&mut wal.bytes, bytes) != bytes;
        if is_resized && wal.index.as_ref().is_some_and(|index| wal::contradicts_index(&wal.file, index)) {
            return self.lose(place, "had its -wal overwritten", false);
        }
        Ok(())
    }

    fn lose(&mut self, place: &WorldFile, what: &str, needs_checkpoint: bool) -> Stored<()> {
        let cause = place.fault(Kind::Displaced, &format!("{what} while it was open. Open the world again"));
        self.loss = Some(Loss { cause: cause.clone(), needs_checkpoint });
        Err(cause)
    }
}
