//! Appending, and reading back.

use std::thread;

use turnlog_core::{Head, Position};
use turnlog_runtime::{
    Entry, Wanted,
    store::{Access, EntryFilter, Store, Stored},
};

use super::sample::{self, append, everything, fill, paged, read, write};

pub fn an_empty_log_has_nothing_to_give(store: &dyn Store) {
    append(store, &[]);
    let (reading, far) = (read(store), Position::from(u64::MAX));
    assert_eq!(reading.head().unwrap(), Head::default());
    let page = reading.entries(&EntryFilter::default(), Position::ZERO, far, 10).unwrap();
    assert_eq!((page.entries, page.through), (vec![], far));
    assert!(reading.events(&Wanted::everything(), Position::ZERO, far, 10).unwrap().events.is_empty());
    assert_eq!(reading.inspect_log().unwrap(), []);
    assert_eq!(reading.inspect_indexes().unwrap(), [""; 0]);
    assert_eq!(reading.builds().unwrap(), []);
}

pub fn entries_come_back_as_they_were_written(store: &dyn Store) {
    let entries = sample::log(80);
    for batch in entries.chunks(33) {
        append(store, batch);
    }
    assert_eq!(everything(store), entries);
    assert_eq!(read(store).head().unwrap(), entries[79].head());
    assert_eq!(read(store).inspect_log().unwrap(), []);
}

pub fn a_dropped_transaction_leaves_nothing(store: &dyn Store) {
    let entries = sample::log(2);
    let writing = store.begin(Access::Append).unwrap();
    assert_eq!(writing.head().unwrap(), Head::default());
    writing.append(&[&entries[0], &entries[1]]).unwrap();
    assert_eq!(writing.head().unwrap(), entries[1].head(), "a transaction sees its own writes");
    assert_eq!(writing.versions().unwrap().rules.len(), 2);
    drop(writing);
    assert_eq!(read(store).head().unwrap(), Head::default());
    assert_eq!(read(store).versions().unwrap(), Default::default());
    append(store, &entries[..1]);
    assert_eq!(everything(store), entries[..1]);
}

/// A store may report a failed write as late as the commit.
pub(super) fn try_to_append(store: &dyn Store, entry: &Entry) -> Stored<()> {
    let writing = store.begin(Access::Append)?;
    writing.append(&[entry])?;
    Ok(writing.commit()?)
}

pub fn a_position_a_version_or_a_key_cannot_be_used_twice(store: &dyn Store) {
    let entries = sample::log(4);
    append(store, &entries[..3]);
    let next = || entries[3].clone();
    assert!(try_to_append(store, &Entry { position: 3.into(), ..next() }).is_err());
    assert!(try_to_append(store, &Entry { events: entries[0].events.clone(), ..next() }).is_err());
    assert!(try_to_append(store, &Entry { key: entries[0].key.clone(), ..next() }).is_err());
    assert_eq!(try_to_append(store, &next()), Ok(()));
    assert_eq!(everything(store), entries);
}

pub fn pages_join_without_gap_or_overlap(store: &dyn Store) {
    let entries = fill(store, 20);
    for limit in [1, 2, 7, 19, 20, 21, u64::MAX] {
        assert_eq!(paged(store, &EntryFilter::default(), limit), entries);
    }
    let page = read(store).entries(&EntryFilter::default(), 4.into(), 9.into(), 100).unwrap();
    assert_eq!((&*page.entries, page.through), (&entries[4..9], 9.into()));
}

pub fn large_entries_make_short_pages(store: &dyn Store) {
    let mut entries = sample::log(9);
    for event in entries.iter_mut().flat_map(|entry| &mut entry.events) {
        event.data = format!(r#"{{"text":"{}"}}"#, "x".repeat(2 << 20));
    }
    append(store, &entries);
    let reading = read(store);
    let page = reading.entries(&EntryFilter::default(), Position::ZERO, 9.into(), 9).unwrap();
    assert!(page.through < 9.into() && page.entries == entries[..page.through.get() as usize]);
    let page = reading.events(&Wanted::everything(), Position::ZERO, 9.into(), 9).unwrap();
    let events = entries[..page.through.get() as usize].iter().flat_map(|entry| &entry.events);
    assert!(page.through < 9.into() && page.events.iter().map(|timed| &timed.event).eq(events));
    drop(reading);
    assert_eq!(everything(store), entries);
}

/// Appends whichever of `entries` comes after the head.
pub(super) fn append_the_next(store: &dyn Store, entries: &[Entry]) {
    write(store, Access::Append, |writing| {
        writing.append(&[&entries[writing.head().unwrap().position().get() as usize]]).unwrap();
    });
}

pub fn threads_that_append_take_turns(store: &dyn Store) {
    let entries = sample::log(40);
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                for _ in 0..10 {
                    append_the_next(store, &entries);
                }
            });
        }
    });
    assert_eq!(everything(store), entries);
}

pub fn a_closed_store_says_so(store: &dyn Store) {
    store.close();
    for access in [Access::Read, Access::Append] {
        assert!(store.begin(access).err().unwrap().to_string().contains("closed"));
    }
}
