//! How far this process's keepers of heads have come.

use std::sync::{
    Arc, Weak,
    atomic::{AtomicU64, Ordering},
};

use parking_lot::Mutex;

use crate::Position;

#[derive(Default)]
pub(crate) struct KeeperTally {
    kept: Mutex<Vec<Weak<Mutex<Position>>>>,
    failures: AtomicU64,
}

impl KeeperTally {
    /// Where a keeper notes its last head. It counts until that is dropped.
    pub(super) fn enrol(&self, kept: Position) -> Arc<Mutex<Position>> {
        let (kept, mut all) = (Arc::new(Mutex::new(kept)), self.kept.lock());
        all.retain(|other| other.strong_count() > 0);
        all.push(Arc::downgrade(&kept));
        kept
    }

    pub(super) fn count_failure(&self) {
        self.failures.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn least_kept(&self) -> Option<Position> {
        self.kept.lock().iter().filter_map(Weak::upgrade).map(|kept| *kept.lock()).min()
    }

    pub(crate) fn failures(&self) -> u64 {
        self.failures.load(Ordering::Relaxed)
    }
}
