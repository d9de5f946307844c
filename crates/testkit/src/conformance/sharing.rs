//! One world, opened many times.

use std::{sync::Barrier, thread};

use turnlog_core::Row;
use turnlog_runtime::{
    Select,
    store::{Access, Direction, Mode, StorageErrorKind},
};

use super::{
    Site,
    log::append_the_next,
    sample::{self, DERIVE, Score, append, build, everything, fill, read, scores},
};

pub fn only_creating_makes_a_world(site: &dyn Site) {
    for mode in [Mode::Existing, Mode::ReadOnly, Mode::Existing] {
        assert_eq!(site.open(mode).unwrap_err().kind(), StorageErrorKind::NoWorld);
    }
    let entries = fill(&*site.open(Mode::Create).unwrap(), 5);
    for mode in [Mode::Create, Mode::Existing, Mode::ReadOnly] {
        assert_eq!(everything(&*site.open(mode).unwrap()), entries);
    }
}

pub fn a_world_opened_for_reading_refuses_writes(site: &dyn Site) {
    site.open(Mode::Create).unwrap();
    let store = site.open(Mode::ReadOnly).unwrap();
    for access in [Access::Append, DERIVE] {
        assert_eq!(store.begin(access).err().unwrap().kind(), StorageErrorKind::ReadOnly);
    }
}

pub fn many_first_opens_make_one_world(site: &dyn Site) {
    let (entries, start) = (sample::log(20), Barrier::new(4));
    thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| {
                start.wait();
                let store = site.open(Mode::Create).unwrap();
                for _ in 0..5 {
                    append_the_next(&*store, &entries);
                }
            });
        }
    });
    assert_eq!(everything(&*site.open(Mode::Existing).unwrap()), entries);
}

pub fn a_reader_sees_one_moment_and_waits_for_nobody(site: &dyn Site) {
    let (ours, theirs, entries) = (site.open(Mode::Create).unwrap(), site.open(Mode::Create).unwrap(), sample::log(2));
    append(&*theirs, &entries[..1]);
    let writing = theirs.begin(Access::Append).unwrap();
    writing.append(&[&entries[1]]).unwrap();
    let reading = read(&*ours);
    assert_eq!(reading.head().unwrap(), entries[0].head());
    writing.commit().unwrap();
    assert_eq!(reading.head().unwrap(), entries[0].head());
    assert_eq!(reading.times(0.into(), 9.into(), Direction::Backwards, 1).unwrap()[0].0, entries[0].position);
    drop(reading);
    assert_eq!(read(&*ours).head().unwrap(), entries[1].head());
}

pub fn a_reader_never_sees_a_swap_by_halves(site: &dyn Site) {
    let (ours, theirs) = (site.open(Mode::Create).unwrap(), site.open(Mode::Create).unwrap());
    build(&*theirs, true, &scores(1));
    thread::scope(|scope| {
        let rebuilding = scope.spawn(|| {
            for count in 2..12 {
                let next = build(&*theirs, false, &scores(count));
                super::sample::promote(&*theirs, &next);
            }
        });
        while !rebuilding.is_finished() {
            let reading = read(&*ours);
            reading.head().unwrap();
            for build in reading.builds().unwrap() {
                match reading.select(&build, &Select::all(Score::TABLE)) {
                    Ok(rows) => assert_eq!(rows, scores(build.position.get() as usize), "{build:?}"),
                    Err(error) => assert_eq!(error.kind(), StorageErrorKind::Conflict, "{error}"),
                }
            }
        }
    });
}
