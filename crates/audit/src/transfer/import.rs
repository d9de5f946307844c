//! Checks an export's chain while it goes in. What the chain must know of earlier entries, the destination tells.

use std::{collections::HashMap, io::Read};

use turnlog_core::{
    Head, Invalid, Key, StreamId, Version,
    runtime::{
        Registry,
        store::{Store, Stored, Transaction},
    },
};
use turnlog_engine::{Error, Observer, Progress};

use super::{Commits, Filling};
use crate::{
    chain::{Chain, Origin, repeated_key},
    export::{Line, lines},
    pages::{PAGE_BYTES, PAGE_ENTRIES},
};

/// Past this many streams their versions are forgotten, and asked for again.
const REMEMBERED_STREAMS: usize = if cfg!(test) { 10 } else { 100_000 };

/// The highest that a database can hold.
const HIGHEST_VERSION: Version = Version::new(i64::MAX as u64);

/// Reads an export into an empty world, and gives its head. It stops at the first fault in the chain.
pub fn import(
    reader: &mut dyn Read,
    registry: &Registry,
    destination: &dyn Store,
    commits: Commits,
    observer: &Observer<'_>,
) -> Result<Head, Error> {
    let mut filling = Filling::begin(destination, commits)?;
    let (mut chain, mut lines) = (Chain::new(registry, Origin::Export), lines(reader).fuse());
    loop {
        let (mut page, mut bytes, mut unreadable) = (Vec::new(), 0, None);
        while (page.len() as u64) < PAGE_ENTRIES && bytes < PAGE_BYTES && unreadable.is_none() {
            match lines.next().transpose()? {
                Some(Ok(line)) => {
                    bytes += line.bytes;
                    page.push(line);
                }
                Some(Err(cause)) => unreadable = Some(cause),
                None => break,
            }
        }
        check(&page, &mut chain, &*filling.transaction)?;
        unreadable.map_or(Ok(()), Err)?;
        if page.is_empty() {
            return filling.finish();
        }
        filling = filling.append(page.iter().map(|line| &line.entry).collect())?;
        Progress::report(observer, "import", chain.head.position().get(), None)?;
    }
}

fn check(page: &[Line], chain: &mut Chain, destination: &dyn Transaction) -> Result<(), Error> {
    recall_versions(page, chain, destination)?;
    let keys: Vec<_> = page.iter().filter_map(|line| Key::new(line.entry.key.as_ref()?).ok()).collect();
    let earlier = destination.entries_with_keys(&keys.iter().collect::<Vec<_>>())?;
    let mut keys: HashMap<_, _> = earlier.iter().map(|entry| (entry.key.as_ref(), entry.position)).collect();
    for line @ Line { entry, .. } in page {
        chain.check_line(line);
        let first = entry.key.as_ref().and_then(|key| keys.insert(Some(key), entry.position));
        chain.findings.extend(first.map(|first| repeated_key(entry.position, first)));
        if let Some(fault) = chain.findings.first() {
            return Err(Invalid::new(&fault.message).on_line(line.number).into());
        }
    }
    Ok(())
}

/// Tells the chain the last version of each stream in `page` that it has forgotten.
fn recall_versions(page: &[Line], chain: &mut Chain, destination: &dyn Transaction) -> Stored<()> {
    if chain.versions.len() > REMEMBERED_STREAMS {
        chain.versions.clear();
    }
    let mut wanted: HashMap<&StreamId, Version> = HashMap::new();
    for event in page.iter().flat_map(|line| &line.entry.events) {
        // A name that is no stream's is refused by the chain, and may not be fit for a database.
        if !chain.versions.contains_key(&event.stream) && !event.stream.as_str().contains('\0') {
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
                chain.versions.insert(logged.event.stream.clone(), logged.event.version);
            })?;
        }
        // Where versions are skipped, the stream is read from its start, so that the error can say which is due.
        streams.retain_mut(|(stream, after)| {
            std::mem::take(after) > Version::ZERO && !chain.versions.contains_key(stream)
        });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use turnlog_core::runtime::{Entry, StoredEvent};
    use turnlog_engine::UNOBSERVED;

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
        import(&mut export.as_bytes(), &Registry::default(), &turnlog_sqlite::in_memory()?, Commits::Once, UNOBSERVED)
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
