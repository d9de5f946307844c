//! Recognises a world, and migrates it.

use std::{thread, time::Instant};

use rusqlite::{Connection, ErrorCode};
use turnlog_migrations::SQLITE;
use turnlog_runtime::store::{Mode, StorageErrorKind as Kind, Stored};
use turnlog_sql::DERIVED_TABLES;

use crate::{
    definitions,
    lock_wait::LOCK_POLL,
    place::{WorldFile, leave_wal_alone},
    stamp,
};

/// "TRNL".
const APPLICATION_ID: i64 = 0x5452_4E4C;
const FORMAT: i64 = SQLITE.migrations.len() as i64;
pub(crate) const INDEXES: [&str; 2] = ["events_by_stream", "entries_by_key"];

/// Makes sure that the file is a world in today's format. One that is not a world stays untouched.
pub(crate) fn prepare(place: &WorldFile, connection: &Connection) -> Stored<()> {
    let format = recognise(place, connection).inspect_err(|_| {
        if place.has_filled_wal() {
            leave_wal_alone(connection);
        }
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
    if place.explain(is_up_to_date(connection))? {
        return Ok(());
    }
    place.explain(connection.execute_batch("BEGIN IMMEDIATE"))?;
    // Another process may have migrated it meanwhile.
    let format = recognise(place, connection)?;
    place.explain(migrate(connection, format).and_then(|()| connection.execute_batch("COMMIT")))
}

fn is_up_to_date(connection: &Connection) -> rusqlite::Result<bool> {
    let names = definitions::names(connection)?;
    let mut derived = DERIVED_TABLES.iter().chain(&INDEXES).chain([&stamp::TABLE]);
    Ok(stored_format(connection)? == FORMAT && derived.all(|wanted| names.iter().any(|name| name == wanted)))
}

/// The format that the file's header gives.
pub(crate) fn stored_format(connection: &Connection) -> rusqlite::Result<i64> {
    connection.prepare_cached("PRAGMA user_version")?.query_row([], |row| row.get(0))
}

/// The world's format, or 0 for an empty database.
fn recognise(place: &WorldFile, connection: &Connection) -> Stored<i64> {
    let header = "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema) \
                 FROM pragma_application_id, pragma_user_version";
    let foreign = || place.fault(Kind::NotAWorld, "is another program's database, not a turnlog world");
    match place.explain(connection.query_row(header, [], |row| <(i64, i64, i64)>::try_from(row)))? {
        (0, 0, 0) => Ok(0),
        // The `.dump` of SQLite's shell leaves the header out.
        (0, 0, _) => place.explain(definitions::format_by_tables(connection))?.ok_or_else(foreign),
        (APPLICATION_ID, format @ 1.., _) => require_known(place, format).map(|()| format),
        _ => Err(foreign()),
    }
}

pub(crate) fn require_known(place: &WorldFile, format: i64) -> Stored<()> {
    if format <= FORMAT {
        return Ok(());
    }
    let cause =
        format!("is from a newer release of turnlog: it has format {format}, and this one knows up to {FORMAT}");
    Err(place.fault(Kind::TooNew, &cause))
}

/// Changing the journal mode can fail as busy without asking the busy handler.
fn use_wal(place: &WorldFile, connection: &Connection) -> Stored<()> {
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
    for migration in SQLITE.migrations.iter().skip(format as usize) {
        connection.execute_batch(migration)?;
    }
    connection.execute_batch(SQLITE.derived)?;
    stamp::create(connection, stored_format(connection)?)?;
    connection.execute_batch(&format!("PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT}"))
}
