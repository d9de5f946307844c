//! The tables of read models, and their checkpoints.

use turnlog_runtime::{
    Cell,
    store::{Build, Store},
};

use super::sample::{DERIVE, build, changes, read, rows_of, scores, write};

pub fn rows_are_written_with_their_checkpoint(store: &dyn Store) {
    let rows = scores(30);
    let first = build(store, true, &rows[..20]);
    assert_eq!((&*first.name, first.version, &*first.tables), ("scores", 3, &["scores".to_owned()][..]));

    let mut changed = rows[10..].to_vec();
    for row in changed.iter_mut() {
        row[3] = Cell::Integer(1);
    }
    let (stall, unknown) = (Some("it's \"stuck\"".to_owned()), [("card.burnt".to_owned(), 2)].into());
    let second = Build { position: 99.into(), stall, unknown, ..first.clone() };
    store.begin(DERIVE).unwrap().advance_build(&second, &changes(&changed, &rows[..5]), &[]).unwrap();
    assert_eq!(rows_of(store, &first), rows[..20], "nothing was committed");
    assert_eq!(read(store).builds().unwrap(), [first]);

    write(store, DERIVE, |writing| writing.advance_build(&second, &changes(&changed, &rows[..5]), &[]).unwrap());
    assert_eq!(rows_of(store, &second), [&rows[5..10], &changed].concat());
    assert_eq!(read(store).builds().unwrap(), std::slice::from_ref(&second));

    let third = Build { stall: Some("a\0b".to_owned()), ..second };
    write(store, DERIVE, |writing| writing.advance_build(&third, &[], &[]).unwrap());
    assert_eq!(read(store).builds().unwrap()[0].stall.as_deref(), Some("a\u{fffd}b"));
}

pub fn a_promoted_build_replaces_the_live_one(store: &dyn Store) {
    let mut live = build(store, true, &scores(1));
    for count in 2..5 {
        let next = build(store, false, &scores(count));
        assert!(next.id > live.id && read(store).has_tables(&next).unwrap());
        assert_eq!(read(store).builds().unwrap(), [next.clone(), live.clone()]);
        assert_eq!((rows_of(store, &live), rows_of(store, &next)), (scores(count - 1), scores(count)));

        super::sample::promote(store, &next);
        live = Build { is_live: true, ..next.clone() };
        assert_eq!(read(store).builds().unwrap(), [live.clone()]);
        assert_eq!(rows_of(store, &live), scores(count));
        assert!(!read(store).has_tables(&next).unwrap());
    }
}

pub fn a_new_build_begins_empty(store: &dyn Store) {
    for is_live in [false, true] {
        let abandoned = build(store, is_live, &scores(5));
        let new = build(store, is_live, &[]);
        assert!(new.id != abandoned.id && rows_of(store, &new).is_empty());
    }
    assert_eq!(read(store).builds().unwrap().len(), 2);
}
