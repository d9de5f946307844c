//! Empties the WAL after an erasure, since it holds the pages as they were before.

use std::{
    thread,
    time::{Duration, Instant},
};

use rusqlite::Connection;
use turnlog_runtime::store::{StorageErrorKind as Kind, Stored};

use crate::{files::Files, lock_wait, pool::Pool};

/// Commands wait during an attempt, and then have as long again for themselves.
const ATTEMPT: Duration = Duration::from_millis(250);
/// Other processes write nothing while SQLite waits for a reader. That wait is kept short, since new readers can take over
/// the lock that it waits for without a break.
const LOCK_WAIT: Duration = Duration::from_millis(50);

impl Pool {
    pub(crate) fn scrub(&self) -> Stored<()> {
        let start = Instant::now();
        while !self.place().is_private() && !self.try_to_empty_wal()? {
            if start.elapsed() > self.place().lock_timeout {
                return Err(self.place().fault(Kind::Busy, "has a reader that keeps its -wal from being emptied"));
            }
            thread::sleep(ATTEMPT);
        }
        Ok(())
    }

    fn try_to_empty_wal(&self) -> Stored<bool> {
        let mut writer = self.writer.lock();
        writer.checkpoints.finish_copying();
        self.stock.with_files(Files::check)?;
        let (connection, _) = self.stock.take(Some(&mut writer.connection))?;
        writer.checkpoints.stamp_before_checkpoint(&connection);
        let is_empty = truncate(&connection);
        writer.put_back(Some(connection));
        self.stock.with_files(Files::check)?;
        self.place().explain(is_empty)
    }
}

fn truncate(connection: &Connection) -> rusqlite::Result<bool> {
    lock_wait::limit(LOCK_WAIT);
    let start = Instant::now();
    while start.elapsed() < ATTEMPT {
        if !connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get::<_, bool>("busy"))? {
            return Ok(true);
        }
        thread::sleep(lock_wait::LOCK_POLL);
    }
    Ok(false)
}
