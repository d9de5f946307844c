//! Hundreds of seeded single changes to a database, none of which may get past the audit.

use std::collections::BTreeMap;

use fastrand::Rng;
use rusqlite::{Connection, params_from_iter, types::Value};
use turnlog::{AuditReport, Check, Hash};

use crate::{
    forgery::{Outcome, Victim, past_the_guards, rehash},
    formats::every_type,
    support::Test,
};

const CHANGES_PER_TEST: usize = 260;
const TABLES: [&str; 7] =
    ["entries", "events", "snapshots", "extras_view_history", "view_levels", "view_factions", "view_standings"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum How {
    Edit,
    Delete,
    Insert,
    /// Two rows trade their keys.
    Reorder,
}

#[derive(Debug)]
struct Change {
    table: &'static str,
    how: How,
    column: String,
    /// The first entry that it touches.
    position: u64,
}

pub(super) fn redo_checksums(connection: &Connection) -> rusqlite::Result<()> {
    let select = "SELECT stream, concat_ws(char(10), stream, version, position, state_version, state) FROM snapshots";
    let rows: Vec<(String, String)> =
        connection.prepare(select)?.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    rows.iter().try_for_each(|(stream, text)| {
        let checksum = Hash::of(&[text.as_bytes()]);
        connection
            .execute("UPDATE snapshots SET checksum = ?1 WHERE stream = ?2", (checksum.as_bytes(), stream))
            .map(drop)
    })
}

/// Another value, a little different.
fn altered(value: &Value, column: &str, random: &mut Rng) -> Value {
    match value {
        Value::Integer(number) => (number + random.choice([-1000, -2, -1, 1, 2, 1000]).unwrap_or(1)).into(),
        Value::Blob(bytes) => {
            let flipped = random.usize(..bytes.len());
            Value::Blob(bytes.iter().enumerate().map(|(at, byte)| byte ^ u8::from(at == flipped)).collect())
        }
        Value::Text(_) if random.u8(..8) == 0 => Value::Null,
        Value::Text(text) => {
            let changed = random.usize(..text.chars().count().max(1));
            let other = |old: char| match old {
                '0'..='8' | 'a'..='y' | 'A'..='Y' => char::from(old as u8 + 1),
                _ => '1',
            };
            Value::Text(
                text.chars().enumerate().map(|(at, old)| if at == changed { other(old) } else { old }).collect(),
            )
        }
        _ if column == "seed" => "5e".repeat(32).into(),
        _ => "{}".to_owned().into(),
    }
}

/// Makes one change, or none if the database refuses it or it would change nothing that matters.
fn change(connection: &Connection, redo_hashes: bool, random: &mut Rng) -> Outcome<Option<Change>> {
    let table = match random.u8(..10) {
        0..3 => "entries",
        3..6 => "events",
        6 => "snapshots",
        _ => random.choice(TABLES.into_iter().skip(2).collect::<Vec<_>>()).ok_or("no table")?,
    };
    let how =
        random.choice([How::Edit, How::Edit, How::Edit, How::Delete, How::Insert, How::Reorder]).ok_or("no way")?;
    let mut columns = connection.prepare("SELECT name, pk > 0 FROM pragma_table_info(?1)")?;
    let columns: Vec<(String, bool)> = columns.query_map([table], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let read = |row: &rusqlite::Row<'_>| (0..columns.len()).map(|index| row.get(index)).collect();
    let mut select = connection.prepare(&format!("SELECT * FROM {table}"))?;
    let rows: Vec<Vec<Value>> = select.query_map([], read)?.collect::<Result<_, _>>()?;

    let (one, other) = (random.choice(&rows).ok_or(table)?, random.choice(&rows).ok_or(table)?);
    let target = random.choice(columns.iter().filter(|(_, is_key)| *is_key || how == How::Edit).collect::<Vec<_>>());
    let (column, _) = target.ok_or("no column")?;
    let edit = |(cell, (name, _)): (&Value, &(String, _))| {
        if name == column { altered(cell, name, random) } else { cell.clone() }
    };
    let edited: Vec<_> = one.iter().zip(&columns).map(edit).collect();
    let with_key_of = |keyed: &[Value], row: &[Value]| {
        columns
            .iter()
            .zip(keyed.iter().zip(row))
            .map(|((_, is_key), (key, cell))| if *is_key { key } else { cell }.clone())
            .collect()
    };
    let (removed, added): (Vec<&Vec<Value>>, Vec<Vec<Value>>) = match how {
        How::Edit => (vec![one], vec![edited]),
        How::Delete => (vec![one], Vec::new()),
        How::Insert => (Vec::new(), vec![edited]),
        How::Reorder => (vec![one, other], vec![with_key_of(one, other), with_key_of(other, one)]),
    };
    // Extras that belong to no event are in no row of the history.
    let is_idle = table == "extras_view_history" && how == How::Insert;
    let is_undone = redo_hashes && ["hash", "checksum"].contains(&column.as_str());
    if is_undone
        || is_idle
        || (table, how) == ("snapshots", How::Delete)
        || added.iter().any(|row| removed.contains(&row))
    {
        return Ok(None);
    }

    let transaction = connection.unchecked_transaction()?;
    let same: Vec<_> = columns.iter().map(|(name, _)| format!("\"{name}\" IS ?")).collect();
    for row in &removed {
        transaction.execute(&format!("DELETE FROM {table} WHERE {}", same.join(" AND ")), params_from_iter(*row))?;
    }
    let insert = format!("INSERT INTO {table} VALUES ({})", vec!["?"; columns.len()].join(", "));
    if added.iter().any(|row| transaction.execute(&insert, params_from_iter(row)).is_err()) {
        return Ok(None);
    }
    transaction.commit()?;
    if redo_hashes {
        rehash(connection).and_then(|()| redo_checksums(connection))?;
    }
    let position = |row: &Vec<Value>| match row.first() {
        Some(Value::Integer(position @ 1..)) => Some(position.cast_unsigned()),
        _ => None,
    };
    let position = removed.into_iter().chain(&added).filter_map(position).min().unwrap_or(0);
    Ok(Some(Change { table, how, column: column.clone(), position }))
}

fn is_reported(change: &Change, redo_hashes: bool, last: u64, report: &AuditReport) -> bool {
    let found_by = |check| report.faults.iter().any(|fault| fault.check == check);
    let in_log = report.faults.iter().filter(|fault| fault.check <= Check::Replay);
    let first = in_log.filter_map(|fault| fault.position).min().map(|position| position.get());
    match (change.table, change.how) {
        // A row before the first entry has no position, and one past the end is found where the log should end.
        ("entries" | "events", _) if change.position == 0 => found_by(Check::Chain),
        ("entries", How::Insert) => first == Some(last + 1),
        // A label may be rewritten within the rules, and so may a command, as far as later entries allow.
        ("entries", How::Edit | How::Reorder) if redo_hashes && change.column != "rules" => {
            found_by(Check::Head) && first.is_none_or(|first| first >= change.position)
        }
        ("entries" | "events", _) => first == Some(change.position),
        (table, _) => {
            let table = table.trim_start_matches("extras_");
            first.is_none()
                && report.faults.iter().all(|fault| fault.table.as_deref() == Some(table) && fault.row.is_some())
        }
    }
}

async fn check(seed: u64, redo_hashes: bool) -> Test {
    let victim = Victim::playing(&every_type()?).await?;
    assert!(victim.audit().await?.is_clean());
    let (mut random, mut made) = (Rng::with_seed(seed), BTreeMap::<_, usize>::new());
    while made.values().sum::<usize>() < CHANGES_PER_TEST {
        let copy = victim.copy()?;
        let Some(change) = change(&past_the_guards(&copy.scratch.path)?, redo_hashes, &mut random)? else { continue };
        let world = copy.read_only().await?;
        let report = world.audit().head(victim.head).await?;
        world.close().await?;
        let is_reported = is_reported(&change, redo_hashes, victim.head.position().get(), &report);
        let faults: Vec<_> = report.faults.iter().map(ToString::to_string).collect();
        assert!(!report.is_clean() && is_reported, "{change:?}: {faults:#?}");
        *made.entry((change.table, change.how)).or_default() += 1;
    }
    assert!(TABLES.iter().all(|table| made.contains_key(&(table, How::Edit))), "{made:?}");
    assert!([How::Delete, How::Reorder].iter().all(|how| made.contains_key(&("entries", *how))), "{made:?}");
    Ok(())
}

#[tokio::test]
async fn every_random_change_is_reported() -> Test {
    check(1, false).await
}

#[tokio::test]
async fn every_random_change_is_reported_although_the_hashes_were_redone() -> Test {
    check(2, true).await
}
