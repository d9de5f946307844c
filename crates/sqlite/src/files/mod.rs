//! Makes sure that the files which a handle has open are the world that its path names, and only that.
//!
//! SQLite goes on writing to files that have been deleted, moved or replaced, and reports success.

mod check;
mod claims;
#[cfg_attr(not(all(target_os = "linux", target_pointer_width = "64")), path = "no_descriptor.rs")]
mod descriptor;
mod main_file;
mod stat;
mod wal;

use std::{
    fs::File,
    io,
    path::Path,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use turnlog_runtime::store::{Mode, StorageError, StorageErrorKind as Kind, Stored};

use self::{
    descriptor::Descriptor,
    main_file::MainFile,
    stat::{FileId, Stat, id_and_bytes, stat},
};
use crate::{
    lock_wait::LOCK_POLL,
    place::{Paths, WorldFile},
};

/// A process whose files were taken away lets go of them at its next read, which by default comes within a second.
const WAIT_FOR_OTHERS_TO_NOTICE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) struct Files {
    paths: Paths,
    main: MainFile,
    /// Nothing until a connection has used a WAL.
    wal: Option<OpenWal>,
    loss: Option<Loss>,
    /// Whether a copier is writing to the main file.
    is_copying: bool,
    /// When the last check of all three files passed.
    checked: Instant,
    /// When the check after the last commit passed.
    committed: Option<Instant>,
}

#[derive(Debug)]
struct OpenWal {
    file: File,
    id: FileId,
    index: Option<Descriptor>,
    index_id: FileId,
    bytes: u64,
}

/// Why a handle can never be used again.
#[derive(Debug, Clone)]
pub(crate) struct Loss {
    pub(crate) cause: StorageError,
    /// The main file is intact, and has been parted from the WAL with its latest commits.
    pub(crate) needs_checkpoint: bool,
}

impl Files {
    /// Call it before any connection reads, since the first read plays the WAL into the file, even a WAL of another
    /// file.
    pub(crate) fn open(place: &WorldFile, paths: Paths) -> Stored<Self> {
        let start = Instant::now();
        loop {
            let found = examine(place, stat(&paths.main))?.ok_or_else(|| place.no_world())?;
            require_one_name(place, found)?;
            let main = MainFile::open(&paths.main, found);
            let wal_and_index = [id_of(place, &paths.wal)?, id_of(place, &paths.index)?];
            let index = Descriptor::open(&paths.index, main.id());
            match require_same_partners(place, &main, wal_and_index, index.as_ref()) {
                Err(_) if start.elapsed() < WAIT_FOR_OTHERS_TO_NOTICE => thread::sleep(10 * LOCK_POLL),
                Err(cause) => return Err(cause),
                Ok(()) if File::open(&paths.wal).is_ok_and(|wal| main.rejects(&paths.main, &wal)) => {
                    let cause = "is not the file that the -wal beside it was written for. If it is a restored backup, \
                                 delete the -wal and the -shm; otherwise put the right file back";
                    return Err(place.fault(Kind::Displaced, cause));
                }
                Ok(()) => {
                    return Ok(Self {
                        paths,
                        main,
                        wal: None,
                        loss: None,
                        is_copying: false,
                        checked: start,
                        committed: None,
                    });
                }
            }
        }
    }

    /// Notes which WAL it is that a connection has just read through.
    pub(crate) fn hold_wal(&mut self, place: &WorldFile) -> Stored<()> {
        if self.wal.is_some() {
            return Ok(());
        }
        let file = examine(place, File::open(&self.paths.wal))?;
        let (id, bytes) = examine(place, id_and_bytes(&self.paths.wal))?.unwrap_or_default();
        let index_id = id_of(place, &self.paths.index)?;
        let index = Descriptor::open(&self.paths.index, self.main.id());
        if let (Some(main), Some(index)) = (&self.main.descriptor, &index) {
            claims::claim_main_file(main, [id, index_id]);
            claims::claim_index(index, self.main.id());
        }
        require_same_partners(place, &self.main, [id, index_id], index.as_ref())?;
        // A process that was killed may have left a commit unsynced, which a repeat of its key would acknowledge.
        if cfg!(unix) && bytes > 0 && place.mode != Mode::ReadOnly {
            examine(place, file.sync_data())?;
        }
        self.wal = Some(OpenWal { file, id, index, index_id, bytes });
        Ok(())
    }

    /// Whether checkpoints have copied the whole WAL, so that a commit may begin it again. False if that cannot be told.
    pub(crate) fn is_wal_copied(&self) -> bool {
        self.wal.as_ref().and_then(|wal| wal.index.as_ref()).is_some_and(wal::is_copied)
    }

    /// The main file, to sync it. Nothing where it is not safe to open it beside SQLite.
    pub(crate) fn main_file(&self) -> Option<Arc<File>> {
        self.main.descriptor.as_ref().map(Descriptor::file)
    }

    pub(crate) fn begin_copying(&mut self) {
        self.is_copying = true;
    }

    /// Notes the main file's new stamp, so that a copy from before is told from it.
    pub(crate) fn end_copying(&mut self, place: &WorldFile) {
        // A loss is kept, and fails the next transaction.
        let _ = self.check(place);
        self.is_copying = false;
    }

    /// Gives up the handle, and leaves the WAL for the next one to copy whole. SQLite takes the pages for copied, and the
    /// system reports their loss only once, so a later checkpoint would succeed without them.
    pub(crate) fn fail_to_sync(&mut self, place: &WorldFile, error: &io::Error) {
        let cause = format!("could not be synced ({error}). Close it in every process, and open it again");
        self.loss = Some(Loss { cause: place.fault(Kind::Other, &cause), needs_checkpoint: false });
    }

    pub(crate) fn loss(&self) -> Option<Loss> {
        self.loss.clone()
    }

    /// Lets the last connection to close delete the WAL.
    pub(crate) fn unlock(&self) {
        if let Some(main) = &self.main.descriptor {
            main.unlock();
        }
        if let Some(OpenWal { index: Some(index), .. }) = &self.wal {
            index.unlock();
        }
    }
}

/// The id of the file at `path`, or the default id if there is no such file.
fn id_of(place: &WorldFile, path: &Path) -> Stored<FileId> {
    Ok(examine(place, id_and_bytes(path))?.unwrap_or_default().0)
}

fn examine<T>(place: &WorldFile, result: io::Result<T>) -> Stored<T> {
    result.map_err(|error| place.fault(Kind::Other, &format!("cannot be examined: {error}")))
}

/// Refuses to write to a file with several hard links: each name would have a WAL of its own, and lack the others'
/// commits.
fn require_one_name(place: &WorldFile, file: Stat) -> Stored<()> {
    if file.hard_links > 1 && place.mode != Mode::ReadOnly {
        let cause = "has more than one hard link, and what is written by one name would be lost to the others. \
                     Remove them, or use a copy";
        return Err(place.fault(Kind::Displaced, cause));
    }
    Ok(())
}

fn require_same_partners(
    place: &WorldFile,
    main: &MainFile,
    wal_and_index: [FileId; 2],
    index: Option<&Descriptor>,
) -> Stored<()> {
    let cause = if claims::has_other_partners(main.descriptor.as_ref(), &wal_and_index) {
        "is open elsewhere with another -wal or -shm: by another name, or with a deleted one. Close it there first"
    } else if claims::has_other_partners(index, &[main.id()]) {
        "has taken the place of a world that is still open, and whose -shm lies beside it. Close that world first"
    } else {
        return Ok(());
    };
    Err(place.fault(Kind::Displaced, cause))
}
