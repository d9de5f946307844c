//! A connection of the pool, for the length of one transaction.

use std::{cell::Cell, time::Instant};

use parking_lot::FairMutexGuard;
use rusqlite::Connection;
use turnlog_runtime::store::{CommitError, StorageErrorKind as Kind, Stored};

use crate::{
    at_rest::AtRest, error::explain_commit, files::Files, lock_wait, place::WorldFile, pool::Pool, schema,
    writer::Writer,
};

type WriterGuard<'a> = FairMutexGuard<'a, Writer>;

/// A borrowed connection with an open transaction, which rolls back when the loan is dropped.
pub(crate) struct Loan<'a> {
    pool: &'a Pool,
    /// Nothing only while the loan is dropped.
    connection: Option<Connection>,
    at_rest: Option<AtRest>,
    writer: Option<WriterGuard<'a>>,
    /// How many rows the connection had changed before this transaction.
    earlier_changes: u64,
    /// Nothing without the write lock, and once a statement has failed, since that may have done a part of its work.
    data_version: Cell<Option<i64>>,
    /// See `Session::is_undisturbed`.
    pub(crate) is_undisturbed: bool,
}

impl<'a> Loan<'a> {
    pub(crate) fn begin(pool: &'a Pool, writes: bool) -> Stored<Self> {
        let asked = Instant::now();
        // A private world has no connection but the writer's.
        let mut writer = (writes || pool.place().is_private()).then(|| pool.writer.lock());
        if let Some(writer) = &mut writer
            && !pool.place().is_private()
        {
            writer.take_turn(asked, pool.place().lock_timeout)?;
        }
        let (connection, at_rest) = pool.stock.take(writer.as_mut().map(|writer| &mut writer.connection))?;
        let mut loan = Self::of(pool, connection, at_rest, writer);
        if writes {
            loan.take_write_lock()?;
        } else {
            pool.stock.with_files(Files::check)?;
            loan.run(|connection| execute(connection, "BEGIN"))?;
        }
        Ok(loan)
    }

    fn of(pool: &'a Pool, connection: Connection, at_rest: Option<AtRest>, writer: Option<WriterGuard<'a>>) -> Self {
        let (earlier_changes, connection) = (connection.total_changes(), Some(connection));
        Self {
            pool,
            connection,
            at_rest,
            writer,
            earlier_changes,
            data_version: Cell::new(None),
            is_undisturbed: false,
        }
    }

    pub(crate) fn place(&self) -> &WorldFile {
        self.pool.place()
    }

    fn take_write_lock(&mut self) -> Stored<()> {
        let version_at_last_commit = self.writer.as_mut().and_then(|writer| writer.data_version.take());
        // A transaction that only later turns into a write would fail at once instead of waiting for the lock.
        if let Err(cause) = self.run(|connection| execute(connection, "BEGIN IMMEDIATE")) {
            if let Some(writer) = &mut self.writer
                && cause.kind() == Kind::Busy
            {
                writer.give_up(cause.clone());
            }
            return Err(cause);
        }
        self.pool.stock.with_files(Files::check_before_writing)?;
        self.data_version.set(Some(self.run(data_version)?));
        self.is_undisturbed = self.data_version.get() == version_at_last_commit;
        if self.is_undisturbed {
            return Ok(());
        }
        schema::require_known(self.pool.place(), self.run(schema::stored_format)?)
    }

    pub(crate) fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Stored<T> {
        lock_wait::limit(self.pool.place().lock_timeout);
        let result = self.connection.as_ref().ok_or(rusqlite::Error::InvalidQuery).and_then(work);
        // What has been read so far may be from two states of the file.
        if self.at_rest.as_ref().is_some_and(|file| !file.is_unchanged()) {
            return Err(self.pool.place().fault(Kind::Conflict, "was changed while it was read: try again"));
        }
        if result.is_err() {
            self.data_version.set(None);
            // SQLite would blame a file that was overwritten for being damaged.
            self.pool.stock.with_files(Files::check)?;
        }
        self.pool.place().explain(result)
    }

    pub(crate) fn commit(mut self) -> Result<(), CommitError> {
        self.commit_and_check()?;
        if let (Some(writer), Some(version)) = (&mut self.writer, self.data_version.get()) {
            writer.data_version = Some(version);
        }
        Ok(())
    }

    fn commit_and_check(&mut self) -> Result<(), CommitError> {
        let (pool, place) = (self.pool, self.pool.place());
        let Some(connection) = &self.connection else { return Ok(()) };
        let fills_wal = connection.total_changes() != self.earlier_changes && !place.is_private();
        let Some(writer) = self.writer.as_mut().filter(|_| fills_wal) else {
            return execute(connection, "COMMIT").map_err(|error| explain_commit(&place.name, &error));
        };
        let is_copied = pool.stock.with_files(|files, _| Ok(files.is_wal_copied())).map_err(CommitError::Failed)?;
        place.explain(writer.checkpoints.before_commit(connection, is_copied)).map_err(CommitError::Failed)?;
        execute(connection, "COMMIT").map_err(|error| explain_commit(&place.name, &error))?;
        // If the files were taken away meanwhile, the commit may have gone with them or not.
        let file_bytes = pool.stock.with_files(Files::check_after_commit).map_err(CommitError::Unknown)?;
        if writer.checkpoints.after_commit(&pool.stock, connection, file_bytes) {
            // Notes the main file's new stamp, so that a copy from before the checkpoint is told from it.
            let _ = pool.stock.with_files(Files::check);
        }
        Ok(())
    }
}

fn data_version(connection: &Connection) -> rusqlite::Result<i64> {
    connection.prepare_cached("PRAGMA data_version")?.query_row([], |row| row.get(0))
}

fn execute(connection: &Connection, sql: &str) -> rusqlite::Result<()> {
    connection.prepare_cached(sql)?.execute([]).map(drop)
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let is_reusable = |connection: &Connection| {
            self.at_rest.is_none() && (connection.is_autocommit() || execute(connection, "ROLLBACK").is_ok())
        };
        let connection = self.connection.take().filter(is_reusable);
        if let Some(mut writer) = self.writer.take() {
            writer.put_back(connection);
        } else if let Some(connection) = connection {
            self.pool.stock.put_back_reader(connection);
        }
        self.pool.close_if_lost();
    }
}

#[cfg(test)]
mod tests {
    use std::{thread, time::Duration};

    use turnlog_runtime::store::Mode;

    use super::*;
    use crate::{at_rest::connect_without_wal, lock_wait::LOCK_POLL, writer::TURN};

    fn open(folder: &tempfile::TempDir) -> Pool {
        Pool::open(WorldFile::file(&folder.path().join("world.db"), Mode::Create, Duration::MAX).unwrap()).unwrap()
    }

    /// A loaded machine only makes the gap longer.
    #[test]
    fn a_writer_that_has_had_its_turn_leaves_the_lock_free_for_longer_than_others_sleep() {
        let folder = tempfile::tempdir().unwrap();
        let pool = open(&folder);
        for _ in 0..3 {
            let writing = Loan::begin(&pool, true).unwrap();
            thread::sleep(TURN);
            let released = Instant::now();
            drop(writing);
            let _next = Loan::begin(&pool, true).unwrap();
            assert!(released.elapsed() > LOCK_POLL);
        }
    }

    #[test]
    fn a_writer_is_undisturbed_only_after_a_whole_commit_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let pool = open(&folder);
        let other = Connection::open(folder.path().join("world.db")).unwrap();
        let tables = "CREATE TABLE parent (id PRIMARY KEY); \
                      CREATE TABLE child (id REFERENCES parent DEFERRABLE INITIALLY DEFERRED)";
        other.execute_batch(tables).unwrap();
        pool.writer.lock().connection.as_ref().unwrap().execute_batch("PRAGMA foreign_keys = ON").unwrap();
        let write = |sql| {
            let loan = Loan::begin(&pool, true).unwrap();
            let _ = loan.run(|connection| connection.execute_batch(sql));
            loan
        };
        let disturbances: [&dyn Fn(); 4] = [
            &|| other.execute_batch("INSERT INTO parent VALUES (NULL)").unwrap(),
            &|| drop(write("INSERT INTO parent VALUES (NULL)")),
            &|| write("INSERT OR FAIL INTO parent VALUES (1), (1)").commit().unwrap(),
            &|| assert!(write("INSERT INTO child VALUES (2)").commit().is_err()),
        ];
        for (number, disturb) in disturbances.iter().enumerate() {
            write("INSERT INTO parent VALUES (NULL)").commit().unwrap();
            let next = write("INSERT INTO parent VALUES (NULL)");
            assert!(next.is_undisturbed);
            next.commit().unwrap();
            disturb();
            assert!(!write("").is_undisturbed, "after disturbance {number}");
        }
    }

    #[test]
    fn reading_a_file_at_rest_fails_once_somebody_has_written_to_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world.db");
        open(&folder).close();
        let read_only = Connection::open_with_flags(&path, rusqlite::OpenFlags::SQLITE_OPEN_READ_ONLY).unwrap();
        let at_rest = AtRest::detect(&read_only, &path);
        let pool = open(&folder);
        let reading = Loan::of(&pool, connect_without_wal(&path).unwrap(), at_rest, None);
        let read = || reading.run(|connection| connection.execute_batch("SELECT 1 FROM entries"));
        read().unwrap();

        Connection::open(&path).unwrap().execute_batch("CREATE TABLE new (a); PRAGMA wal_checkpoint").unwrap();
        assert_eq!(read().unwrap_err().kind(), Kind::Conflict);
    }
}
