//! What the file system says about a path.

use std::{fs, io, path::Path, time::SystemTime};

/// Tells a file from every other that exists at the same time. Outside Unix all are alike, but there a file that
/// SQLite has open can be neither deleted nor moved.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct FileId {
    device: u64,
    pub(super) inode: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Stat {
    pub(super) id: FileId,
    pub(super) bytes: u64,
    pub(super) hard_links: u64,
    pub(super) written: Option<SystemTime>,
    /// Moves also when the file is renamed, or `written` is set back.
    changed: (i64, i64),
}

/// Nothing if there is no such file.
pub(super) fn stat(path: &Path) -> io::Result<Option<Stat>> {
    let file = match fs::metadata(path) {
        Ok(file) => file,
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        Err(error) => return Err(error),
    };
    #[cfg(unix)]
    let (id, hard_links, changed) = {
        use std::os::unix::fs::MetadataExt;
        (FileId { device: file.dev(), inode: file.ino() }, file.nlink(), (file.ctime(), file.ctime_nsec()))
    };
    #[cfg(not(unix))]
    let (id, hard_links, changed) = (FileId::default(), 1, (0, 0));
    Ok(Some(Stat { id, bytes: file.len(), hard_links, written: file.modified().ok(), changed }))
}

/// A file's id and length, without its times. Once those have been asked for, Linux stamps the next write with a new
/// time, and the sync after it must write the inode too.
pub(super) fn id_and_bytes(path: &Path) -> io::Result<Option<(FileId, u64)>> {
    #[cfg(target_os = "linux")]
    {
        use rustix::fs::{AtFlags, CWD, StatxFlags, makedev, statx};
        if let Ok(file) = statx(CWD, path, AtFlags::empty(), StatxFlags::INO | StatxFlags::SIZE) {
            let id = FileId { device: makedev(file.stx_dev_major, file.stx_dev_minor), inode: file.stx_ino };
            return Ok(Some((id, file.stx_size)));
        }
    }
    Ok(stat(path)?.map(|file| (file.id, file.bytes)))
}
