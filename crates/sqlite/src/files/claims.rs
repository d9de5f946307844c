//! Locks by which processes tell each other which files they use together.
//!
//! Two processes that write to one main file through different WALs or indexes destroy each other's commits. So each
//! locks a byte far past the end of the main file, and one past the index, at an offset made of the other files' inodes.

use std::ops::Range;

use super::{descriptor::Descriptor, stat::FileId};

const INODES: i64 = 1 << 56;
const CLAIMS: Range<i64> = INODES..2 * INODES + 2;

/// SQLite's shared lock on the main file. Whoever closes the file and finds no such lock deletes the WAL.
const WAL_IN_USE: Range<i64> = 0x4000_0002..0x4000_0200;

/// SQLite's lock on the WAL's index. Whoever opens the index and finds no such lock empties it.
const INDEX_IN_USE: Range<i64> = 128..129;

/// The offset of the byte whose lock stands for `partners`. It is never the first or the last of [`CLAIMS`].
fn byte_of(partners: &[FileId]) -> i64 {
    let inodes = partners.iter().fold(0u64, |mixed, file| mixed.rotate_left(28) ^ file.inode);
    CLAIMS.start + 1 + inodes.cast_signed().rem_euclid(INODES)
}

/// Whether somebody uses `file` together with files other than `partners`.
pub(super) fn has_other_partners(file: Option<&Descriptor>, partners: &[FileId]) -> bool {
    let Some(file) = file else { return false };
    let byte = byte_of(partners);
    let is_claim = |bytes| file.other_lock(bytes).is_some_and(|start| CLAIMS.contains(&start));
    is_claim(CLAIMS.start..byte) || is_claim(byte + 1..CLAIMS.end)
}

/// Claims the main file for a WAL and its index, and doubles SQLite's lock on it, which the process may lose.
pub(super) fn claim_main_file(file: &Descriptor, wal_and_index: [FileId; 2]) {
    let byte = byte_of(&wal_and_index);
    file.share(byte..byte + 1);
    file.share(WAL_IN_USE);
}

/// Claims the WAL's index for a main file, and doubles SQLite's lock on the index, which the process may lose.
pub(super) fn claim_index(index: &Descriptor, main_file: FileId) {
    let byte = byte_of(&[main_file]);
    index.share(byte..byte + 1);
    // A reader that may not write to the index leaves it unlocked, since it may be out of date.
    if index.other_lock(INDEX_IN_USE).is_some() {
        index.share(INDEX_IN_USE);
    }
}
