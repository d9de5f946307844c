//! Checks an export's chain while it goes into a world. That world remembers the earlier entries, so that memory stays bounded.

use std::{collections::HashMap, fmt};

use turnlog_core::{Head, Invalid, Key, StreamId, Version};
use turnlog_engine::Error;
use turnlog_runtime::{
    Registry,
    export::Line,
    store::{Stored, Transaction},
};

use super::{Chain, Origin, repeated_key};

/// The highest stream version that a database can store.
const HIGHEST_VERSION: Version = Version::new(i64::MAX as u64);

/// The chain check, for an import, which stops at the first fault.
pub struct ImportCheck(Chain);

impl ImportCheck {
    /// Begins before position 1.
    pub fn new(registry: &Registry) -> Self {
        Self(Chain::new(registry, Origin::Export))
    }

    /// The last entry that was checked.
    pub fn head(&self) -> Head {
        self.0.head
    }

    /// Checks the next lines. `destination` holds all earlier ones.
    pub fn page(&mut self, page: &[Line], destination: &dyn Transaction) -> Result<(), Error> {
        let chain = &mut self.0;
        recall_versions(page, chain, destination)?;
        let keys: Vec<_> = page.iter().filter_map(|line| Key::new(line.entry.key.as_ref()?).ok()).collect();
        let earlier = destination.entries_with_keys(&keys.iter().collect::<Vec<_>>())?;
        let mut keys: HashMap<_, _> = earlier.iter().map(|entry| (entry.key.as_ref(), entry.position)).collect();
        for line @ Line { entry, .. } in page {
            chain.check_line(line);
            let first = entry.key.as_ref().and_then(|key| keys.insert(Some(key), entry.position));
            if let Some(first) = first {
                chain.findings.add(repeated_key(entry.position, first));
            }
            if let Some(fault) = chain.findings.first() {
                return Err(Invalid::new(&fault.message).on_line(line.number).into());
            }
        }
        Ok(())
    }
}

impl fmt::Debug for ImportCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ImportCheck({})", self.head())
    }
}

/// Tells the chain the last version of each stream in `page` that it has forgotten.
fn recall_versions(page: &[Line], chain: &mut Chain, destination: &dyn Transaction) -> Stored<()> {
    if chain.versions.is_full() {
        chain.versions = Default::default();
    }
    let mut wanted: HashMap<&StreamId, Version> = HashMap::new();
    for event in page.iter().flat_map(|line| &line.entry.events) {
        // A name that is no stream's is refused by the chain, and may not be fit for a database.
        if chain.versions.get(&event.stream).is_none() && !event.stream.as_str().contains('\0') {
            wanted.entry(&event.stream).or_insert(event.version);
        }
    }
    // In a good export this finds each stream's last event alone.
    let until = chain.head.position();
    let near =
        |(&stream, first): (&&StreamId, &Version)| (stream.clone(), first.previous().previous().min(HIGHEST_VERSION));
    let mut streams: Vec<_> = wanted.iter().map(near).collect();
    for _ in 0..2 {
        if !streams.is_empty() {
            destination.visit_streams(&streams, until, &mut |logged| {
                chain.versions.insert(&logged.event.stream, logged.event.version);
            })?;
        }
        // Where versions are skipped, the stream is read from its start, so that the error can say which is due.
        streams.retain_mut(|(stream, after)| {
            std::mem::take(after) > Version::ZERO && chain.versions.get(stream).is_none()
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use turnlog_runtime::{Entry, StoredEvent};
    use turnlog_runtime::{
        export::lines,
        store::{Access, Store},
    };

    use super::*;

    /// Imports 2,100 entries that go round 100 streams. The last, of `toy/99`, is due to have version 21.
    fn import_ending_with(last_version: u64) -> Result<Head, Error> {
        let (mut export, mut head) = (String::new(), Head::default());
        for index in 0..2100 {
            let version = if index == 2099 { last_version } else { index / 100 + 1 }.into();
            // The last page has this stream once, so only the destination knows its version.
            let stream = StreamId::new("toy", &(index % 100).to_string())?;
            let mut entry = Entry {
                position: head.position().next(),
                time: "2026-01-05T10:00:00.000000Z".to_owned(),
                rules: 1,
                command: r#"{"type":"toy.spin"}"#.to_owned(),
                events: vec![StoredEvent {
                    stream,
                    version,
                    event_type: "toy.spun".into(),
                    schema: 1,
                    data: "{}".into(),
                }],
                ..Entry::default()
            };
            entry.hash = entry.hash_after(head.hash(), &mut String::new());
            entry.write_line(&mut export);
            export.push('\n');
            head = entry.head();
        }
        let lines: Vec<_> = lines(export.as_bytes()).map(|line| line.unwrap().unwrap()).collect();
        let (store, mut check) = (turnlog_sqlite::in_memory()?, ImportCheck::new(&Registry::default()));
        let destination = store.begin(Access::Append)?;
        for page in lines.chunks(1024) {
            check.page(page, &*destination)?;
            destination.append(&page.iter().map(|line| &line.entry).collect::<Vec<_>>())?;
        }
        Ok(check.head())
    }

    #[test]
    fn the_versions_of_forgotten_streams_are_still_checked() {
        assert_eq!(import_ending_with(21).unwrap().position().get(), 2100);
        for wrong in [1, 20, 22, 500] {
            let expected = format!("line 2100: toy/99 has version {wrong} here, where version 21 is due");
            assert_eq!(import_ending_with(wrong).unwrap_err().to_string(), expected);
        }
    }
}
