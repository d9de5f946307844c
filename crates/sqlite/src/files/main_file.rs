//! The database file itself, without its WAL.

use std::{cell::Cell, fs::File, path::Path};

use rusqlite::ErrorCode;

use super::{
    descriptor::Descriptor,
    stat::{FileId, Stat},
    wal,
};
use crate::{at_rest, stamp::Stamp};

#[derive(Debug)]
pub(super) struct MainFile {
    pub(super) descriptor: Option<Descriptor>,
    /// How it was when it was last known to be this world's.
    pub(super) stat: Stat,
    stamp: Option<Stamp>,
    /// Where in the file the stamp ended when SQLite last found it.
    stamp_end: Cell<Option<u64>>,
}

/// What has happened to the main file since it was last looked at.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Change {
    None,
    Checkpointed,
    /// A checkpoint is under way, or an equal copy was written over it.
    Unclear,
    Overwritten,
}

impl MainFile {
    pub(super) fn open(path: &Path, stat: Stat) -> Self {
        let mut file =
            Self { descriptor: Descriptor::open(path, stat.id), stat, stamp: None, stamp_end: Cell::default() };
        file.stamp = file.read_stamp(path);
        file
    }

    pub(super) fn id(&self) -> FileId {
        self.stat.id
    }

    /// Whether `wal` was written for another file, or for another state of this one.
    pub(super) fn rejects(&self, path: &Path, wal: &File) -> bool {
        // SQLite itself deletes the WAL of an empty file.
        self.stat.bytes > 0 && self.stamp.is_some_and(|stamp| self.stamp_rejects(stamp, path, wal))
    }

    fn stamp_rejects(&self, stamp: Stamp, path: &Path, wal: &File) -> bool {
        // Another process's checkpoint may move the stamp on while the WAL is read.
        wal::has_only_other_stamps(wal, |in_wal| in_wal.continues(stamp)) && self.read_stamp(path) == Some(stamp)
    }

    /// Takes note that the file is now as `stat` says.
    pub(super) fn update(&mut self, path: &Path, stat: Stat, wal: Option<&File>) -> Change {
        let before = std::mem::replace(&mut self.stat, stat);
        let Some(stamp) = self.read_stamp(path) else { return Change::Unclear };
        let is_ours = match self.stamp.and_then(|earlier| stamp.descends_from(earlier)) {
            Some(true) => true,
            // A page that is read while a checkpoint writes it can come out half old and half new.
            Some(false) if self.read_stamp(path) != Some(stamp) => return Change::Unclear,
            Some(false) => false,
            None => !wal.is_some_and(|wal| self.stamp_rejects(stamp, path, wal)),
        };
        if !is_ours {
            Change::Overwritten
        } else if self.stamp.replace(stamp) != Some(stamp) {
            Change::Checkpointed
        } else if (before.written, before.bytes) == (stat.written, stat.bytes) {
            Change::None
        } else {
            Change::Unclear
        }
    }

    /// The stamp in the main file alone. `None` if it cannot be read, as when a checkpoint has written only some of its
    /// pages.
    fn read_stamp(&self, path: &Path) -> Option<Stamp> {
        // `VACUUM INTO` keeps the stamp and moves the pages, but its copy is not in WAL mode.
        const IN_WAL_MODE: [u8; 1] = [2];
        let mode = self.descriptor.as_ref().and_then(|file| file.read(18));
        if mode.is_some_and(|mode| mode != IN_WAL_MODE) {
            return Some(Stamp::FOREIGN);
        }
        if let Some(stamp) = self.stamp_in_its_place() {
            return Some(stamp);
        }
        let find = |connection| {
            self.stamp_end.set(Stamp::end_in_file(&connection)?);
            Stamp::read(&connection)
        };
        match at_rest::connect_without_wal(path).and_then(find) {
            Ok(stamp) => stamp,
            Err(error) if error.sqlite_error_code() == Some(ErrorCode::NotADatabase) => Some(Stamp::FOREIGN),
            Err(_) => None,
        }
    }

    /// The stamp, if it is where it was and descends from what it was. That spares a connection, which would parse the
    /// whole schema, for each commit beside a checkpoint.
    fn stamp_in_its_place(&self) -> Option<Stamp> {
        let start = self.stamp_end.get()?.checked_sub(Stamp::BYTES as u64)?;
        let stamp = Stamp::at_end_of(&self.descriptor.as_ref()?.read::<{ Stamp::BYTES }>(start)?)?;
        stamp.descends_from(self.stamp?)?.then_some(stamp)
    }
}
