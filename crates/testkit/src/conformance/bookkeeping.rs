//! What a store keeps beside the log and the read models.

use std::collections::BTreeMap;

use turnlog_core::Hash;
use turnlog_runtime::{
    Entry, Snapshot,
    store::{Access, Store, Versions},
};

use super::{
    log::try_to_append,
    sample::{self, IDS, append, read, stream, write},
};

fn snapshot(id: &str, version: u64) -> Snapshot {
    Snapshot {
        stream: stream("card", id),
        version: version.into(),
        position: (version + 1).into(),
        state_version: 2,
        state: format!(r#"{{"z":"\u0000","a":{version}}}"#),
        checksum: Hash::of(&[id.as_bytes()]),
    }
}

pub fn a_snapshot_replaces_the_one_before(store: &dyn Store) {
    write(store, Access::Append, |writing| writing.save_snapshots(&IDS.map(|id| snapshot(id, 1))).unwrap());
    write(store, Access::Append, |writing| writing.save_snapshots(&[snapshot(IDS[8], 2)]).unwrap());
    let reading = read(store);
    assert!(reading.snapshots(&[&stream("card", IDS[8]), &stream("deck", "a")]).unwrap() == [snapshot(IDS[8], 2)]);
    assert!(reading.snapshots_after(None, 2).unwrap() == [snapshot("100%", 1), snapshot("B", 1)]);
    assert!(reading.snapshots_after(Some(&stream("card", "B")), 1).unwrap() == [snapshot("a", 1)]);
    drop(reading);
    write(store, Access::Append, |writing| writing.delete_snapshots().unwrap());
    assert!(read(store).snapshots_after(None, 100).unwrap().is_empty());
}

pub fn versions_only_rise(store: &dyn Store) {
    let (mut entries, mut expected) = (sample::log(30), Versions::default());
    (entries[9].rules, entries[9].events[0].schema) = (4, 5);
    for entry in entries.iter() {
        expected.note(entry);
    }
    for batch in entries.chunks(4) {
        append(store, batch);
    }
    assert_eq!(read(store).versions().unwrap(), expected);
    assert_eq!(write(store, Access::Append, |writing| writing.derive_versions().unwrap()), expected);
    assert_eq!(read(store).versions().unwrap(), expected);
}

pub fn consumers_are_kept_and_forgotten(store: &dyn Store) {
    let [first, second] = ["1", "3@2026-01-05T10:00:00.000001Z"].map(|mark| mark.parse().unwrap());
    for (name, mark) in [
        (IDS[8], Some(first)),
        ("a", Some(first)),
        ("b", Some(first)),
        (IDS[8], Some(second)),
        ("b", None),
        ("c", None),
    ] {
        write(store, Access::Derive(name), |writing| writing.save_consumer(name, mark).unwrap());
    }
    assert_eq!(
        read(store).consumers().unwrap(),
        BTreeMap::from([(IDS[8].to_owned(), second), ("a".to_owned(), first)])
    );
}

pub fn rebuilt_indexes_serve_and_guard_the_log(store: &dyn Store) {
    let entries = sample::log(4);
    append(store, &entries[..3]);
    write(store, Access::Append, |writing| writing.rebuild_indexes(&|| false).unwrap());
    assert_eq!(read(store).inspect_indexes().unwrap(), [""; 0]);
    let key = entries[0].key.clone().unwrap();
    assert_eq!(read(store).entries_with_keys(&[&key.parse().unwrap()]).unwrap(), entries[..1]);
    assert!(try_to_append(store, &Entry { key: Some(key), ..entries[3].clone() }).is_err());
}
