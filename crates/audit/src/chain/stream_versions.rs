//! Each stream's last version.

use std::{collections::HashMap, io};

use turnlog_core::{StreamId, Version};

use crate::shelf::Shelf;

const STREAMS_IN_MEMORY: usize = if cfg!(test) { 10 } else { 50_000 };

#[derive(Default)]
pub(crate) struct StreamVersions {
    recent: HashMap<StreamId, Version>,
    shelf: Shelf,
}

impl StreamVersions {
    pub(crate) fn get(&self, stream: &StreamId) -> Option<Version> {
        self.recent
            .get(stream)
            .copied()
            .or_else(|| self.shelf.get(stream.as_str())?.parse::<u64>().ok().map(Version::from))
    }

    /// Gives the version that it had.
    pub(crate) fn insert(&mut self, stream: &StreamId, version: Version) -> Option<Version> {
        if let Some(last) = self.recent.get_mut(stream) {
            return Some(std::mem::replace(last, version));
        }
        let last = self.get(stream);
        self.recent.insert(stream.clone(), version);
        last
    }

    pub(super) fn is_full(&self) -> bool {
        self.recent.len() > STREAMS_IN_MEMORY
    }

    pub(crate) fn shelve_if_full(&mut self) {
        if self.is_full() {
            let mut versions: Vec<_> = self.recent.drain().collect();
            // In this order each page of the shelf's index is visited once.
            versions.sort_unstable();
            for (stream, version) in versions {
                self.shelf.put(stream.as_str(), &version.get().to_string());
            }
        }
    }

    pub(crate) fn ensure_intact(&self) -> io::Result<()> {
        self.shelf.ensure_intact()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn few_versions_stay_in_memory_and_none_is_forgotten() {
        let mut versions = StreamVersions::default();
        for round in 1..=3u64 {
            for number in 0..50 {
                let last = versions.insert(&StreamId::from_stored(&format!("toy/{number}")), round.into());
                assert_eq!(last.unwrap_or_default().get(), round - 1);
                versions.shelve_if_full();
                assert!(versions.recent.len() <= STREAMS_IN_MEMORY);
            }
        }
    }
}
