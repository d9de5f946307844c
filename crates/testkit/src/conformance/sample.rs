//! A log and a read model to try stores with.

use std::{collections::HashMap, time::Duration};

use serde::{Deserialize, Serialize};
use turnlog_core::{Column, Hash, Order, Plan, Position, Projection, Row, StreamId, Table, Timestamp};
use turnlog_runtime::{
    Cell, Entry, Projector, RowChanges, Select, StoredEvent, cells,
    store::{Access, Build, EntryFilter, Store, Transaction},
};

/// Ids that a locale would order otherwise than their bytes, or that mean something to SQL.
pub const IDS: [&str; 9] = ["a", "B", "a-b", "ab", "a_b", "é", "É", "100%", "o'\"\\{$1},"];

const META: &str = r#"{"z":9007199254740993,"a":18446744073709551615,"m":245.44444444444446,"n":"\u0000","e":1E+2}"#;

pub fn stream(kind: &str, id: &str) -> StreamId {
    StreamId::from_stored(&format!("{kind}/{id}"))
}

pub fn second(number: u64) -> Timestamp {
    Timestamp::default().plus(Duration::from_secs(number))
}

/// The first entries of one endless log. They have zero to two events, and each optional field now and then.
pub fn log(length: usize) -> Vec<Entry> {
    let (mut versions, mut hash) = (HashMap::<StreamId, u64>::new(), Hash::default());
    let entry = |number: usize| {
        let event = |ordinal: usize| {
            let kind = ["card", "cards", "deck"][(number / 2 + ordinal) % 3];
            let stream = stream(kind, IDS[(number / 3 + ordinal) % IDS.len()]);
            let version = *versions.entry(stream.clone()).and_modify(|version| *version += 1).or_insert(1);
            let event_type = format!("{kind}.{}", ["drawn", "played"][number / 5 % 2]);
            StoredEvent { stream, version: version.into(), event_type, schema: 1, data: META.to_owned() }
        };
        let mut entry = Entry {
            position: (number as u64).into(),
            hash,
            time: second(number as u64).to_string(),
            actor: number.is_multiple_of(2).then(|| IDS[number % IDS.len()].to_owned()),
            caller: number.is_multiple_of(3).then(|| r#"{"player":"p1"}"#.to_owned()),
            key: (number % 4 == 1).then(|| format!("{}{number}", IDS[number % IDS.len()])),
            meta: number.is_multiple_of(5).then(|| META.to_owned()),
            seed: number.is_multiple_of(7).then(|| "5e".repeat(32)),
            rules: 1,
            command: format!(r#"{{"type":"card.{}","b":1,"a":"é"}}"#, ["draw", "play"][number % 2]),
            events: (0..number % 3).map(event).collect(),
        };
        entry.hash = entry.hash_after(hash, &mut String::new());
        hash = entry.hash;
        entry
    };
    (1..=length).map(entry).collect()
}

pub fn read(store: &dyn Store) -> Box<dyn Transaction + '_> {
    store.begin(Access::Read).unwrap()
}

pub fn write<T>(store: &dyn Store, access: Access<'_>, work: impl FnOnce(&dyn Transaction) -> T) -> T {
    let transaction = store.begin(access).unwrap();
    let result = work(&*transaction);
    transaction.commit().unwrap();
    result
}

pub fn append(store: &dyn Store, entries: &[Entry]) {
    write(store, Access::Append, |writing| writing.append(&entries.iter().collect::<Vec<_>>()).unwrap());
}

/// Appends [`log`], and returns it.
pub fn fill(store: &dyn Store, length: usize) -> Vec<Entry> {
    let entries = log(length);
    append(store, &entries);
    entries
}

/// Every entry that passes `filter`, read in pages of `limit`.
pub fn paged(store: &dyn Store, filter: &EntryFilter, limit: u64) -> Vec<Entry> {
    let reading = read(store);
    let (mut entries, mut after, head) = (Vec::new(), Position::ZERO, reading.head().unwrap().position());
    while after < head {
        let page = reading.entries(filter, after, head, limit).unwrap();
        assert!(page.entries.len() as u64 <= limit && page.through > after && page.through <= head);
        assert_eq!(page.defects, []);
        entries.extend(page.entries);
        after = page.through;
    }
    entries
}

pub fn everything(store: &dyn Store) -> Vec<Entry> {
    paged(store, &EntryFilter::default(), 1000)
}

/// Its columns are named by words that SQL reserves.
#[derive(Debug, Serialize, Deserialize)]
pub struct Score {
    user: String,
    order: i64,
    group: Option<String>,
    limit: Option<i64>,
    check: Option<bool>,
    table: serde_json::Value,
}

impl Row for Score {
    const TABLE: Table = Table::new(
        "scores",
        &[
            Column::text("user").key(),
            Column::integer("order").key(),
            Column::text("group"),
            Column::integer("limit"),
            Column::boolean("check"),
            Column::json("table"),
        ],
    )
    .indexed_by(&[&[Order::descending("limit")], &[Order::ascending("group"), Order::descending("user")]]);
}

impl Projection for Score {
    const NAME: &'static str = "scores";
    const VERSION: u32 = 3;

    fn plan(plan: &mut Plan) {
        plan.table::<Self>();
    }
}

pub const DERIVE: Access<'static> = Access::Derive(Score::NAME);

/// Different rows of [`Score`], in the order of their keys.
pub fn scores(count: usize) -> Vec<Vec<Cell>> {
    let row = |number: usize| Score {
        user: IDS[number % IDS.len()].to_owned(),
        order: (number / IDS.len()) as i64 - 1,
        group: (!number.is_multiple_of(4)).then(|| IDS[number / 2 % IDS.len()].to_owned()),
        limit: [None, Some(i64::MIN), Some(0), Some(7), Some(i64::MAX)][number % 5],
        check: [None, Some(false), Some(true)][number / 2 % 3],
        table: serde_json::json!(["\0", number]),
    };
    let cells = |number| cells::from_row(&Score::TABLE, &serde_json::value::to_raw_value(&row(number)).unwrap());
    let mut rows: Vec<_> = (0..count).map(|number| cells(number).unwrap()).collect();
    rows.sort();
    rows
}

pub fn changes(put: &[Vec<Cell>], deleted: &[Vec<Cell>]) -> [RowChanges; 1] {
    let mut changes = RowChanges::new(Score::TABLE);
    for row in put.iter() {
        changes.put(row);
    }
    for row in deleted.iter() {
        changes.delete(&cells::key_of(&Score::TABLE, row));
    }
    [changes]
}

/// Makes a build of [`Score`] that holds `rows`, and whose position is their number.
pub fn build(store: &dyn Store, is_live: bool, rows: &[Vec<Cell>]) -> Build {
    let empty = write(store, DERIVE, |writing| writing.create_build(&Projector::of::<Score>(), is_live).unwrap());
    let build = Build { position: (rows.len() as u64).into(), ..empty };
    write(store, DERIVE, |writing| writing.advance_build(&build, &changes(rows, &[]), &[]).unwrap());
    build
}

pub fn rows_of(store: &dyn Store, build: &Build) -> Vec<Vec<Cell>> {
    read(store).select(build, &Select::all(Score::TABLE)).unwrap()
}

/// Puts a build of the scores in the live one's place.
pub fn promote(store: &dyn Store, next: &Build) {
    write(store, DERIVE, |writing| writing.promote_build(&Projector::of::<Score>(), next).unwrap());
}
