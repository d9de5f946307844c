//! Descriptors of our own for the files that SQLite locks, and locks that belong to them.
//!
//! SQLite's locks belong to the process, which loses them all when it closes any descriptor of the file, as `fs::copy`
//! does. Linux also has locks that belong to one descriptor. They keep SQLite's out, and outlast such a close.

use std::{fs::File, io, ops::Range, os::unix::fs::FileExt, path::Path, sync::Arc};

use nix::{
    fcntl::{FcntlArg, fcntl},
    libc,
};
use parking_lot::Mutex;

use super::stat::{FileId, id_and_bytes};

const WHOLE_FILE: Range<i64> = 0..i64::MAX;

/// Every descriptor that this module has opened. Closing one would drop SQLite's locks on its file, so each stays open,
/// and is used again, until the file has no locks.
static OPEN: Mutex<Vec<Open>> = Mutex::new(Vec::new());

struct Open {
    file: Arc<File>,
    id: FileId,
    world: FileId,
}

impl Open {
    fn is_in_use(&self) -> bool {
        Arc::strong_count(&self.file) > 1
    }
}

#[derive(Debug)]
pub(super) struct Descriptor {
    file: Arc<File>,
    /// Fields are dropped in order, so by then `file` is no longer in use.
    _sweep: SweepOnDrop,
}

#[derive(Debug)]
struct SweepOnDrop;

impl Descriptor {
    /// Opens one of the files of the world whose main file is `world`.
    pub(super) fn open(path: &Path, world: FileId) -> Option<Self> {
        let (id, _) = id_and_bytes(path).ok()??;
        let mut all = OPEN.lock();
        if let Some(idle) = all.iter().find(|open| !open.is_in_use() && open.id == id && open.world == world) {
            return Some(Self { file: idle.file.clone(), _sweep: SweepOnDrop });
        }
        let file = Arc::new(File::open(path).ok()?);
        all.push(Open { file: file.clone(), id, world });
        Some(Self { file, _sweep: SweepOnDrop })
    }

    /// Whoever takes it must let go of it before this descriptor is dropped, or it stays open until another is.
    pub(super) fn file(&self) -> Arc<File> {
        self.file.clone()
    }

    pub(super) fn read<const N: usize>(&self, offset: u64) -> Option<[u8; N]> {
        let mut bytes = [0; N];
        self.file.read_exact_at(&mut bytes, offset).ok()?;
        Some(bytes)
    }

    /// Takes a shared lock, if the file system has such locks. They only prevent what would otherwise be detected.
    pub(super) fn share(&self, bytes: Range<i64>) {
        let _ = fcntl(&*self.file, FcntlArg::F_OFD_SETLK(&request(libc::F_RDLCK, bytes)));
    }

    pub(super) fn unlock(&self) {
        let _ = fcntl(&*self.file, FcntlArg::F_OFD_SETLK(&request(libc::F_UNLCK, WHOLE_FILE)));
    }

    /// Where a lock begins that is not this descriptor's and covers some of `bytes`.
    pub(super) fn other_lock(&self, bytes: Range<i64>) -> Option<i64> {
        other_lock(&self.file, bytes).ok()?
    }
}

impl Drop for Descriptor {
    fn drop(&mut self) {
        self.unlock();
    }
}

impl Drop for SweepOnDrop {
    fn drop(&mut self) {
        let mut all = OPEN.lock();
        // SQLite may be just about to lock a file of a world that is in use.
        let in_use: Vec<_> = all.iter().filter(|open| open.is_in_use()).map(|open| open.world).collect();
        all.retain(|open| in_use.contains(&open.world) || may_be_locked(&open.file));
    }
}

fn may_be_locked(file: &File) -> bool {
    !matches!(other_lock(file, WHOLE_FILE), Ok(None))
}

fn other_lock(file: &File, bytes: Range<i64>) -> io::Result<Option<i64>> {
    let mut lock = request(libc::F_WRLCK, bytes);
    fcntl(file, FcntlArg::F_OFD_GETLK(&mut lock))?;
    Ok((i32::from(lock.l_type) != libc::F_UNLCK).then_some(lock.l_start))
}

fn request(kind: i32, bytes: Range<i64>) -> libc::flock {
    let (l_type, l_whence) = (kind as i16, libc::SEEK_SET as i16);
    libc::flock { l_type, l_whence, l_start: bytes.start, l_len: bytes.end - bytes.start, l_pid: 0 }
}
