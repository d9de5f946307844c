//! One world, opened many times.

use std::{slice, sync::Barrier, thread};

use turnlog_core::{Position, Row};
use turnlog_runtime::{
    Select,
    store::{Access, Direction, Mode, StorageErrorKind, Store, Surveyed, Versions},
};

use super::{
    Site,
    log::append_the_next,
    sample::{self, DERIVE, Score, append, build, everything, fill, read, scores, write},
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

pub fn a_writer_knows_the_end_of_the_log_whatever_came_before(site: &dyn Site) {
    let (ours, theirs) = (site.open(Mode::Create).unwrap(), site.open(Mode::Create).unwrap());
    let (mut entries, mut versions) = (sample::log(40), Versions::default());
    (entries[30].rules, entries[33].rules) = (2, 3);
    for (number, entry) in entries.iter().enumerate() {
        match number % 5 {
            0 | 1 => append(&*ours, slice::from_ref(entry)),
            2 => {
                append(&*theirs, slice::from_ref(entry));
                write(&*ours, DERIVE, |writing| writing.save_consumer("ours", None).unwrap());
            }
            _ => append(&*theirs, slice::from_ref(entry)),
        }
        versions.note(entry);
        if let Some(next) = entries.get(number + 1).filter(|_| number % 4 == 0) {
            let dropped = ours.begin(Access::Append).unwrap();
            dropped.append(&[next]).unwrap();
        }
        let known = write(&*ours, Access::Append, |writing| (writing.head().unwrap(), writing.versions().unwrap()));
        assert_eq!(known, (entry.head(), versions.clone()), "after entry {}", entry.position);
    }
}

pub fn a_survey_is_lowered_again_whoever_has_raised_it(site: &dyn Site) {
    let (ours, theirs) = (site.open(Mode::Create).unwrap(), site.open(Mode::Create).unwrap());
    let raise = |store: &dyn Store| {
        let surveyed = Surveyed { edition: 9, after: Position::ZERO, has_roster: true };
        write(store, Access::Append, |writing| writing.save_surveyed("card", surveyed).unwrap());
    };
    let lower = |edition| {
        write(&*ours, Access::Append, |writing| writing.lower_edition("card", edition).unwrap());
        read(&*theirs).surveyed().unwrap().get("card").map(|surveyed| surveyed.edition)
    };
    for raiser in [&ours, &theirs, &ours] {
        raise(&**raiser);
        ours.begin(Access::Append).unwrap().lower_edition("card", Some(5)).unwrap();
        assert_eq!([Some(5), Some(7), Some(3)].map(lower), [Some(5), Some(5), Some(3)]);
        raise(&**raiser);
        assert_eq!([Some(5), None, Some(5)].map(lower), [Some(5), None, None]);
    }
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
