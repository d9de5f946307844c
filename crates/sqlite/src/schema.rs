//! Recognises a world, migrates it, and compares its guards with the real ones.

use std::{collections::BTreeMap, thread, time::Instant};

use rusqlite::{Connection, ErrorCode, config::DbConfig};
use turnlog_migrations::SQLITE;
use turnlog_runtime::store::{Mode, StorageErrorKind as Kind, Stored};
use turnlog_sql::DERIVED_TABLES;

use crate::connect::{LOCK_POLL, Place};

/// "TRNL".
const APPLICATION_ID: i64 = 0x5452_4E4C;
const FORMAT: i64 = SQLITE.migrations.len() as i64;
pub(crate) const INDEXES: [&str; 2] = ["events_by_stream", "entries_by_key"];

/// Makes sure that the file is a world in today's format. One that is not a world stays untouched.
pub(crate) fn prepare(place: &Place, connection: &Connection) -> Stored<()> {
    let format = recognise(place, connection).inspect_err(|_| {
        // Closing would otherwise move its owner's WAL into it.
        let _ = connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, place.has_filled_wal());
    })?;
    if format == 0 && place.mode != Mode::Create {
        return Err(place.no_world());
    }
    if place.mode == Mode::ReadOnly {
        return Ok(());
    }
    place.configure(connection, true)?;
    if place.explain(connection.is_readonly("main"))? {
        return Ok(());
    }
    use_wal(place, connection)?;
    let objects = place.explain(definitions(connection))?;
    if format == FORMAT && DERIVED_TABLES.iter().chain(&INDEXES).all(|name| objects.contains_key(*name)) {
        return Ok(());
    }
    place.explain(connection.execute_batch("BEGIN IMMEDIATE"))?;
    // Another process may have migrated it meanwhile.
    let format = recognise(place, connection)?;
    place.explain(migrate(connection, format).and_then(|()| connection.execute_batch("COMMIT")))
}

/// The world's format, or 0 for an empty database.
fn recognise(place: &Place, connection: &Connection) -> Stored<i64> {
    let marks = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
                 FROM pragma_application_id, pragma_user_version";
    match place.explain(connection.query_row(marks, [], |row| <(i64, i64, i64)>::try_from(row)))? {
        (0, 0, 0) => Ok(0),
        (APPLICATION_ID, format @ 1.., _) => require_known(place, format).map(|()| format),
        _ => Err(place.fault(Kind::NotAWorld, "is another program's database, not a turnlog world")),
    }
}

pub(crate) fn require_known(place: &Place, format: i64) -> Stored<()> {
    if format <= FORMAT {
        return Ok(());
    }
    let cause =
        format!("is from a newer release of turnlog: it has format {format}, and this one knows up to {FORMAT}");
    Err(place.fault(Kind::TooNew, &cause))
}

/// Changing the journal mode can fail as busy without asking the busy handler.
fn use_wal(place: &Place, connection: &Connection) -> Stored<()> {
    let start = Instant::now();
    loop {
        let result = connection.query_row("PRAGMA journal_mode = WAL", [], |_| Ok(()));
        let is_busy = result.as_ref().is_err_and(|error| error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy));
        if !is_busy || start.elapsed() > place.lock_timeout {
            return place.explain(result);
        }
        thread::sleep(LOCK_POLL);
    }
}

fn migrate(connection: &Connection, format: i64) -> rusqlite::Result<()> {
    for (_, migration) in (1..).zip(SQLITE.migrations).filter(|(number, _)| *number > format) {
        connection.execute_batch(migration)?;
    }
    connection.execute_batch(SQLITE.derived)?;
    connection.execute_batch(&format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}"))
}

struct Definition {
    object_type: String,
    table: String,
    words: String,
}

fn definitions(connection: &Connection) -> rusqlite::Result<BTreeMap<String, Definition>> {
    let mut statement =
        connection.prepare("SELECT name, type, tbl_name, sql FROM sqlite_schema WHERE sql IS NOT NULL")?;
    let read = |row: &rusqlite::Row<'_>| {
        let (name, object_type, table, sql) = <(String, String, String, String)>::try_from(row)?;
        // A checkout may have given the migrations other line ends.
        Ok((name, Definition { object_type, table, words: sql.split_whitespace().collect::<Vec<_>>().join(" ") }))
    };
    statement.query_map([], read)?.collect()
}

/// How the log's objects of the given types differ from those of a new world.
pub(crate) fn differences(connection: &Connection, object_types: &[&str]) -> rusqlite::Result<Vec<String>> {
    let model = Connection::open_in_memory()?;
    // A world that is only read keeps its format.
    let format: u32 = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    for migration in SQLITE.migrations.iter().take(format as usize) {
        model.execute_batch(migration)?;
    }
    model.execute_batch(SQLITE.derived)?;
    let (expected, actual) = (definitions(&model)?, definitions(connection)?);
    let concerns_the_log = |(_, object): &(&String, &Definition)| {
        object_types.contains(&object.object_type.as_str())
            && ["entries", "events"].iter().any(|table| object.table.eq_ignore_ascii_case(table))
    };
    let mut differences = Vec::new();
    for (name, Definition { object_type, words, .. }) in expected.iter().filter(concerns_the_log) {
        let what = if object_type == "trigger" { "append-only guard" } else { object_type };
        match actual.get(name) {
            None => differences.push(format!("the {what} `{name}` is missing")),
            Some(found) if found.words != *words => differences.push(format!("the {what} `{name}` has been changed")),
            Some(_) => {}
        }
    }
    // An added index does no harm, but a trigger can drop or add rows unseen.
    let added = actual.iter().filter(concerns_the_log).filter(|(name, _)| !expected.contains_key(*name));
    let triggers = added.filter(|(_, object)| object.object_type == "trigger");
    differences.extend(triggers.map(|(name, _)| format!("the log has a trigger `{name}` that is not turnlog's")));
    Ok(differences)
}
