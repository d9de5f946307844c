//! Without locks that belong to one descriptor, it is not safe to open the files that SQLite locks.

use std::{fs::File, ops::Range, path::Path, sync::Arc};

use super::stat::FileId;

#[derive(Debug)]
pub(super) enum Descriptor {}

impl Descriptor {
    pub(super) fn open(_: &Path, _: FileId) -> Option<Self> {
        None
    }

    pub(super) fn file(&self) -> Arc<File> {
        match *self {}
    }

    pub(super) fn read<const N: usize>(&self, _: u64) -> Option<[u8; N]> {
        match *self {}
    }

    pub(super) fn share(&self, _: Range<i64>) {}

    pub(super) fn unlock(&self) {}

    pub(super) fn other_lock(&self, _: Range<i64>) -> Option<i64> {
        match *self {}
    }
}
