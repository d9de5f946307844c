//! One connection that writes, and a few that read.

use std::{
    thread,
    time::{Duration, Instant},
};

use parking_lot::{FairMutex, FairMutexGuard, Mutex};
use rusqlite::Connection;
use turnlog_runtime::store::{Access, Mode, StorageError, StorageErrorKind as Kind, Stored};
use turnlog_sql::{Database, Dialect, Session};

use crate::{
    at_rest::AtRest,
    connect::{LOCK_POLL, Place},
    schema,
    session::SqliteSession,
};

const IDLE_READERS: usize = 4;

/// SQLite's lock is not fair. A process that has kept it for this long pauses, so that a waiting one can take it.
const TURN: Duration = Duration::from_millis(100);
const PAUSE: Duration = LOCK_POLL.saturating_mul(2);

/// Syncing a file that has grown takes about twice as long as syncing one that was overwritten. Large commits are worth
/// a long WAL, but small ones should soon begin it again.
const COMMITS_PER_CHECKPOINT: u32 = 256;

#[derive(Debug)]
pub(crate) struct Sqlite {
    pub(crate) place: Place,
    writer: FairMutex<Writer>,
    /// Nothing once the store is closed.
    readers: Mutex<Option<Vec<Connection>>>,
}

#[derive(Debug)]
pub(crate) struct Writer {
    connection: Option<Connection>,
    turn_began: Instant,
    released: Instant,
    commits: u32,
    /// When it last gave up waiting for another program's lock, and what it said then.
    gave_up: Option<(Instant, StorageError)>,
}

/// A connection on loan, which goes back with no transaction open.
pub(crate) struct Loan<'a> {
    pub(crate) database: &'a Sqlite,
    connection: Option<Connection>,
    at_rest: Option<AtRest>,
    writer: Option<FairMutexGuard<'a, Writer>>,
}

impl Sqlite {
    pub(crate) fn open(place: Place) -> Stored<Self> {
        let (connection, at_rest) = place.connect(place.mode == Mode::Create)?;
        schema::prepare(&place, &connection)?;
        let (writer, readers) = match place.mode {
            _ if at_rest.is_some() => (None, Vec::new()),
            Mode::ReadOnly => place.configure(&connection, false).map(|()| (None, vec![connection]))?,
            _ => (Some(connection), Vec::new()),
        };
        let now = Instant::now();
        let writer = Writer { connection: writer, turn_began: now, released: now, commits: 0, gave_up: None };
        Ok(Self { place, writer: FairMutex::new(writer), readers: Mutex::new(Some(readers)) })
    }

    fn lend(&self, writes: bool) -> Stored<Loan<'_>> {
        let asked = Instant::now();
        let mut writer = (writes || self.place.is_private).then(|| self.writer.lock());
        // Otherwise each thread in the line would wait out the whole timeout in its turn.
        if let Some((when, busy)) = writer.as_ref().and_then(|writer| writer.gave_up.as_ref())
            && when.saturating_duration_since(asked) > self.place.lock_timeout
        {
            return Err(busy.clone());
        }
        let idle = match (&mut writer, self.readers.lock().as_mut()) {
            (_, None) => return Err(self.place.fault(Kind::Other, "is closed")),
            (Some(writer), _) => writer.connection.take(),
            (None, Some(readers)) => readers.pop(),
        };
        if let Some(writer) = writer.as_mut().filter(|_| !self.place.is_private) {
            writer.let_others_in();
        }
        let (connection, at_rest) = match idle {
            Some(connection) => (connection, None),
            None => self.place.connect(false).and_then(|new| self.place.configure(&new.0, writes).map(|()| new))?,
        };
        Ok(Loan { database: self, connection: Some(connection), at_rest, writer })
    }
}

impl Writer {
    fn let_others_in(&mut self) {
        let idle = self.released.elapsed();
        if idle >= PAUSE || self.turn_began.elapsed() >= TURN {
            thread::sleep(PAUSE.saturating_sub(idle));
            self.turn_began = Instant::now();
        }
    }
}

impl Database for Sqlite {
    const DIALECT: &'static Dialect = &Dialect {
        is_remote: false,
        text: "TEXT",
        integer: "INTEGER",
        boolean: "INTEGER",
        table_options: "STRICT, WITHOUT ROWID",
        ascending: "ASC",
        descending: "DESC",
        members: "json_each($1)",
        among: |select| format!("IN ({select})"),
        each_with: |table, condition| format!("CROSS JOIN {table} WHERE {condition}"),
        table_names: "SELECT name FROM sqlite_schema WHERE type = 'table'",
    };

    fn begin(&self, access: Access<'_>) -> Stored<Box<dyn Session + '_>> {
        let writes = access != Access::Read;
        if writes && self.place.mode == Mode::ReadOnly {
            return Err(self.place.fault(Kind::ReadOnly, "was opened for reading only"));
        }
        let mut session = SqliteSession(self.lend(writes)?);
        // A transaction that only later turns into a write would fail at once instead of waiting for the lock.
        session.execute(if writes { "BEGIN IMMEDIATE" } else { "BEGIN" }, &[]).inspect_err(|cause| {
            if let Some(writer) = session.0.writer.as_mut().filter(|_| cause.kind() == Kind::Busy) {
                writer.gave_up = Some((Instant::now(), cause.clone()));
            }
        })?;
        let session: Box<dyn Session> = Box::new(session);
        if writes {
            let format = session.collect("PRAGMA user_version", &[], |row| row.number(0))?.pop().unwrap_or(0);
            schema::require_known(&self.place, format.cast_signed())?;
        }
        Ok(session)
    }

    fn close(&self) {
        drop(self.readers.lock().take());
        self.writer.lock().connection = None;
    }
}

impl Loan<'_> {
    pub(crate) fn connection(&self) -> rusqlite::Result<&Connection> {
        self.connection.as_ref().ok_or(rusqlite::Error::InvalidQuery)
    }

    pub(crate) fn count_commit(&mut self) {
        let (Some(writer), Some(connection)) = (&mut self.writer, &self.connection) else { return };
        writer.commits = (writer.commits + 1) % COMMITS_PER_CHECKPOINT;
        if writer.commits == 0 {
            // Like SQLite's own checkpoints, it waits for nobody, and what it fails to copy stays safe in the WAL.
            let _ = connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
        }
    }

    /// Fails if what has been read so far may be from two states of the file.
    pub(crate) fn confirm(&self) -> Stored<()> {
        match self.at_rest.as_ref().is_none_or(AtRest::is_unchanged) {
            true => Ok(()),
            false => Err(self.database.place.fault(Kind::Conflict, "was changed while it was read: try again")),
        }
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let roll_back = |connection: &Connection| connection.prepare_cached("ROLLBACK")?.execute([]);
        let reusable = self.connection.take().filter(|_| self.at_rest.is_none());
        let connection = reusable.filter(|open| open.is_autocommit() || roll_back(open).is_ok());
        if let Some(writer) = &mut self.writer {
            // One that found the file read-only would stay so after the file no longer is.
            writer.connection = connection.filter(|connection| connection.is_readonly("main") == Ok(false));
            writer.released = Instant::now();
        } else if let Some(readers) = self.database.readers.lock().as_mut().filter(|idle| idle.len() < IDLE_READERS) {
            readers.extend(connection);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn open(folder: &tempfile::TempDir) -> Sqlite {
        Sqlite::open(Place::file(&folder.path().join("world.db"), Mode::Create, Duration::MAX).unwrap()).unwrap()
    }

    /// A loaded machine only makes the gap longer.
    #[test]
    fn a_writer_that_has_had_its_turn_leaves_the_lock_free_for_longer_than_others_sleep() {
        let folder = tempfile::tempdir().unwrap();
        let database = open(&folder);
        for _ in 0..3 {
            let writing = database.begin(Access::Append).unwrap();
            thread::sleep(TURN);
            let released = Instant::now();
            drop(writing);
            let _next = database.lend(true).unwrap();
            assert!(released.elapsed() > LOCK_POLL);
        }
    }

    #[test]
    fn reading_a_file_at_rest_fails_once_somebody_has_written_to_it() {
        let (folder, ignore) = (tempfile::tempdir().unwrap(), |_: &dyn turnlog_sql::Cells| ());
        let path = folder.path().join("world.db");
        open(&folder).close();
        let read_only = Connection::open_with_flags(&path, rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
        let file = AtRest::behind(&read_only, &path).unwrap();
        let (database, connection) = (&open(&folder), file.connect().ok());
        let reading: &dyn Session = &SqliteSession(Loan { database, connection, at_rest: Some(file), writer: None });
        reading.collect("SELECT 1 FROM entries", &[], ignore).unwrap();

        Connection::open(&path).unwrap().execute_batch("CREATE TABLE new (a); PRAGMA wal_checkpoint").unwrap();
        assert_eq!(reading.collect("SELECT 1 FROM entries", &[], ignore).unwrap_err().kind(), Kind::Conflict);
    }
}
