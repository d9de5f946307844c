//! Plain rusqlite on one thread, as the limit: the same rows, with no rules.

use std::{
    collections::HashMap,
    hint::black_box,
    time::{Duration, Instant},
};

use rusqlite::{Connection, params, params_from_iter, types::Value};
use sha2::{Digest, Sha256};
use turnlog_bench_work::{Figures, Load, Outcome, rate};

fn open(path: &str) -> Outcome<Connection> {
    let connection = Connection::open(path)?;
    // As durable as turnlog.
    connection.execute_batch(
        "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
         PRAGMA cache_size = -24000; PRAGMA wal_autocheckpoint = 8000;",
    )?;
    Ok(connection)
}

/// An entry and an event for each command, in one transaction for all callers. No guards, hashes or read models.
pub(super) fn write(path: &str, load: Load) -> Outcome<Figures> {
    let connection = open(path)?;
    connection.execute_batch(
        "CREATE TABLE entries (position INTEGER PRIMARY KEY, hash BLOB, time TEXT, command TEXT);
         CREATE TABLE events (position INTEGER PRIMARY KEY, stream TEXT, version INTEGER, type TEXT, data TEXT);
         CREATE UNIQUE INDEX events_by_stream ON events (stream, version);",
    )?;
    let mut entry = connection.prepare("INSERT INTO entries VALUES (NULL, ?, '2026-01-05T10:00:00.000000Z', ?)")?;
    let mut event = connection.prepare("INSERT INTO events VALUES (NULL, ?, ?, 'character.damaged', ?)")?;
    let (command, data, mut versions) = ("c".repeat(70), "d".repeat(110), HashMap::<_, i64>::new());
    let moves: Vec<_> = Load { callers: 1, ..load }.moves(0).collect();
    let start = Instant::now();
    for batch in moves.chunks(load.callers) {
        let transaction = connection.unchecked_transaction()?;
        for next in batch {
            let version = versions.entry(&next.target).or_default();
            *version += 1;
            entry.execute(params![[0u8; 32], command])?;
            event.execute(params![format!("character/{}", next.target), *version, data])?;
        }
        transaction.commit()?;
    }
    Ok(rate(moves.len() as u64, start))
}

/// Writes the world's history rows, which are nearly all of its read models, to a like table in the order of the log.
/// Only the writing is timed.
pub(super) fn write_read_models(path: &str) -> Outcome<Figures> {
    let (source, copy_path) = (open(path)?, format!("{path}.plain"));
    let copy = open(&copy_path)?;
    copy.execute_batch(
        "CREATE TABLE view_history (stream TEXT, version INTEGER, position INTEGER, time TEXT, type TEXT, text TEXT,
         data TEXT, PRIMARY KEY (stream, version)) STRICT, WITHOUT ROWID",
    )?;
    let mut insert = copy.prepare("INSERT INTO view_history VALUES (?, ?, ?, ?, ?, ?, ?)")?;
    let mut select = source.prepare("SELECT * FROM view_history ORDER BY position")?;
    let mut rows =
        select.query_map([], |row| (0..7usize).map(|column| row.get(column)).collect::<Result<Vec<Value>, _>>())?;
    let mut writing = Duration::ZERO;
    loop {
        let batch = rows.by_ref().take(40_000).collect::<Result<Vec<_>, _>>()?;
        if batch.is_empty() {
            break;
        }
        let (start, transaction) = (Instant::now(), copy.unchecked_transaction()?);
        batch.iter().try_for_each(|row| insert.execute(params_from_iter(row)).map(drop))?;
        transaction.commit()?;
        writing += start.elapsed();
    }
    drop(insert);
    drop(copy);
    std::fs::remove_file(copy_path)?;
    Ok([("rate".to_owned(), entries(&source)? / writing.as_secs_f64())].into())
}

/// Reads every entry with its events, parses their JSON and chains a hash over them.
pub(super) fn scan(path: &str) -> Outcome<Figures> {
    let (connection, start) = (open(path)?, Instant::now());
    let mut select = connection.prepare(
        "SELECT ordinal, time, command, stream, type, data FROM events JOIN entries USING (position)
         ORDER BY position, ordinal",
    )?;
    let (mut rows, mut hasher) = (select.query([])?, Sha256::new());
    while let Some(row) = rows.next()? {
        let text = |column: usize| Outcome::Ok(row.get_ref(column)?.as_str()?);
        let parse = |column| Outcome::Ok(black_box(serde_json::from_str::<serde_json::Value>(text(column)?)?));
        if row.get::<_, i64>(0usize)? == 1 {
            hasher = Sha256::new_with_prefix(hasher.finalize()).chain_update(text(1)?).chain_update(text(2)?);
            parse(2)?;
        }
        hasher = hasher.chain_update(text(3)?).chain_update(text(4)?).chain_update(text(5)?);
        parse(5)?;
    }
    black_box(hasher.finalize());
    Ok(rate(entries(&connection)? as u64, start))
}

/// Bytes an entry of `log` with its indexes, and of `read_models` with the other derived data.
pub(super) fn bytes_on_disk(path: &str) -> Outcome<Figures> {
    let connection = open(path)?;
    let bytes = |condition: &str| {
        let pages = "SELECT total(pgsize) FROM dbstat('main', 1) JOIN sqlite_schema USING (name)";
        let bytes: f64 = connection.query_row(&format!("{pages} WHERE tbl_name {condition}"), [], |row| row.get(0))?;
        Outcome::Ok(bytes / entries(&connection)?)
    };
    let (log, rest) = (bytes("IN ('entries', 'events')")?, bytes("NOT IN ('entries', 'events')")?);
    Ok([("log".to_owned(), log), ("read_models".to_owned(), rest)].into())
}

fn entries(connection: &Connection) -> Outcome<f64> {
    Ok(connection.query_row("SELECT max(position) FROM entries", [], |row| row.get(0))?)
}
