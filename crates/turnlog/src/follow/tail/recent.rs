use std::{collections::VecDeque, sync::Arc};

use turnlog_runtime::Entry;

use super::shared_entry::SharedEntry;
use crate::{Head, Position};

/// Some thousands of ordinary entries. Their decoded events come on top.
const MAX_BYTES: usize = 4 * 1024 * 1024;

/// The last entries of a log, without a gap.
pub(super) struct Recent {
    /// The entry before the first.
    base: Head,
    entries: VecDeque<Arc<SharedEntry>>,
    bytes: usize,
}

impl Recent {
    pub(super) fn after(base: Head) -> Self {
        Self { base, entries: VecDeque::new(), bytes: 0 }
    }

    pub(super) fn head(&self) -> Head {
        self.entries.back().map_or(self.base, |last| last.entry().head())
    }

    /// Whether it has all that follows this very entry.
    pub(super) fn has(&self, head: Head) -> bool {
        head == self.base
            || self.entries.get(self.index_of(head.position())).is_some_and(|it| it.entry().head() == head)
    }

    /// The entries from `first` on, unless some of them have been dropped.
    pub(super) fn since(&self, first: Position) -> Option<impl Iterator<Item = &Arc<SharedEntry>>> {
        (first > self.base.position()).then(|| self.entries.range(self.index_of(first)..))
    }

    pub(super) fn push(&mut self, entry: Entry) {
        let shared = SharedEntry::new(entry);
        self.bytes += shared.bytes();
        self.entries.push_back(Arc::new(shared));
    }

    /// Drops the oldest entries. It is called before a commit is added, so that even a large one can be heard.
    pub(super) fn trim(&mut self) {
        while self.bytes > MAX_BYTES
            && let Some(oldest) = self.entries.pop_front()
        {
            self.bytes -= oldest.bytes();
            self.base = oldest.entry().head();
        }
    }

    /// It searches, since a damaged log may skip positions.
    fn index_of(&self, position: Position) -> usize {
        self.entries.partition_point(|shared| shared.entry().position < position)
    }
}
