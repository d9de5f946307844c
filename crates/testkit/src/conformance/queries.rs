//! Queries on read models agree with [`Cell`]'s own order.

use turnlog_core::{Order, Row};
use turnlog_runtime::{Cell, Comparison, Condition, Select, store::Store};

use super::sample::{Score, build, read, scores};

fn all() -> Select {
    Select::all(Score::TABLE)
}

pub(super) fn holds(cell: &Cell, comparison: Comparison, value: &Cell) -> bool {
    match comparison {
        Comparison::Equal => cell == value,
        Comparison::NotEqual => cell != value,
        _ if [cell, value].contains(&&Cell::Null) => false,
        Comparison::Above => cell > value,
        Comparison::AtLeast => cell >= value,
        Comparison::Below => cell < value,
        Comparison::AtMost => cell <= value,
    }
}

pub fn conditions_find_what_a_scan_finds(store: &dyn Store) {
    use Comparison::{Above, AtLeast, AtMost, Below, Equal, NotEqual};
    let rows = scores(40);
    let (build, reading) = (build(store, true, &rows), read(store));
    for (index, &column) in Score::TABLE.columns.iter().enumerate() {
        for value in [&Cell::Null, &rows[7][index], &rows[18][index], &rows[29][index]] {
            for comparison in [Equal, NotEqual, Above, AtLeast, Below, AtMost] {
                let select =
                    Select { conditions: vec![Condition { column, comparison, value: value.clone() }], ..all() };
                let expected: Vec<_> =
                    rows.iter().filter(|row| holds(&row[index], comparison, value)).cloned().collect();
                assert_eq!(reading.select(&build, &select).unwrap(), expected, "{:?}", select.conditions);
            }
        }
    }
    assert_eq!(reading.select(&build, &Select::by_key(Score::TABLE, &rows[9][..2])).unwrap(), rows[9..10]);
}

pub fn text_is_ordered_by_its_bytes_and_null_comes_first(store: &dyn Store) {
    let rows = scores(40);
    let build = build(store, true, &rows);
    for (index, column) in Score::TABLE.columns.iter().enumerate() {
        for descending in [false, true] {
            let mut expected = rows.clone();
            expected.sort_by(|a, b| if descending { b[index].cmp(&a[index]) } else { a[index].cmp(&b[index]) });
            let order = if descending { Order::descending(column.name) } else { Order::ascending(column.name) };
            let select = Select { order: vec![order], ..all() };
            assert_eq!(read(store).select(&build, &select).unwrap(), expected, "{:?}", select.order);
        }
    }
}

pub fn rows_are_paged_by_offset_or_by_key(store: &dyn Store) {
    let rows = scores(40);
    let (build, reading) = (build(store, true, &rows), read(store));
    let select = |select| reading.select(&build, &select).unwrap();
    assert_eq!(select(Select { offset: 5, limit: Some(3), ..all() }), rows[5..8]);
    assert_eq!(select(Select { offset: 38, ..all() }), rows[38..]);
    assert_eq!(select(Select { offset: u64::MAX, ..all() }), rows[..0]);
    assert_eq!(select(Select { limit: Some(0), ..all() }), rows[..0]);
    assert_eq!(select(Select { after: Some(rows[6][..2].to_vec()), limit: Some(9), ..all() }), rows[7..16]);
}

pub fn many_keys_find_their_rows(store: &dyn Store) {
    let rows = scores(4200);
    let build = build(store, true, &rows[..4150]);
    let keys: Vec<_> = rows[20..].iter().map(|row| row[..2].to_vec()).collect();
    let mut found = read(store).rows_with_keys(&build, &Score::TABLE, &keys).unwrap();
    found.sort();
    assert!(found == rows[20..4150]);
    assert!(read(store).rows_with_keys(&build, &Score::TABLE, &[]).unwrap().is_empty());
}
