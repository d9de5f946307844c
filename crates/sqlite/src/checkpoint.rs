//! When the WAL is moved into the main file, so that it can begin again.

use std::{
    thread,
    time::{Duration, Instant},
};

use rusqlite::Connection;

use crate::{
    lock_wait::{self, LOCK_POLL},
    place::WAL_BYTES,
    stamp,
};

/// Syncing a file that has grown takes about twice as long as syncing one that was overwritten. Large commits are worth
/// a long WAL, but small ones should soon begin it again.
const COMMITS_PER_CHECKPOINT: u32 = 256;

/// How long a writer waits for readers, for each [`WAL_BYTES`] that the WAL has reached, and at most.
const PATIENCE: Duration = Duration::from_millis(200);
pub(crate) const MAX_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(crate) struct Checkpoints {
    /// Commits with changes since the last checkpoint.
    commits: u32,
    /// The WAL's length when the writer last gave up waiting for readers to leave it, or 0.
    outlasted_at: u64,
}

impl Checkpoints {
    /// Call it just before committing changes. The first commit after a checkpoint may begin a new WAL, which needs a
    /// stamp.
    pub(crate) fn before_commit(&self, connection: &Connection) -> rusqlite::Result<()> {
        if self.commits == 0 { stamp::advance(connection) } else { Ok(()) }
    }

    /// Makes a checkpoint if one is due, and tells whether it did. What that fails to copy stays safe in the WAL.
    pub(crate) fn after_commit(&mut self, connection: &Connection, wal_bytes: u64) -> bool {
        self.commits += 1;
        if wal_bytes <= WAL_BYTES {
            self.outlasted_at = 0;
        }
        let is_too_long = wal_bytes > self.outlasted_at + WAL_BYTES;
        if !is_too_long && self.commits < COMMITS_PER_CHECKPOINT {
            return false;
        }
        self.stamp_before_checkpoint(connection);
        if is_too_long {
            let patience = PATIENCE.saturating_mul((wal_bytes / WAL_BYTES) as u32).min(MAX_PATIENCE);
            self.outlasted_at = if outwait_readers(connection, patience) { 0 } else { wal_bytes };
        } else {
            let _ = connection.execute_batch("PRAGMA wal_checkpoint(PASSIVE)");
        }
        true
    }

    /// Advances the stamp, so that no copy from before the latest commits passes for the file after the checkpoint.
    pub(crate) fn stamp_before_checkpoint(&mut self, connection: &Connection) {
        lock_wait::limit(Duration::ZERO);
        if std::mem::take(&mut self.commits) > 0 && connection.execute_batch("BEGIN IMMEDIATE").is_ok() {
            let committed = stamp::advance(connection).and_then(|()| connection.execute_batch("COMMIT"));
            if committed.is_err() {
                let _ = connection.execute_batch("ROLLBACK");
            }
        }
    }
}

/// Copies the whole WAL into the main file, and tells whether its readers had left it in time.
///
/// A WAL begins again only when nobody reads from it, which beside a busy writer may be never. While the writer pauses,
/// the old readers finish, and new ones find everything in the main file.
pub(crate) fn outwait_readers(connection: &Connection, patience: Duration) -> bool {
    // SQLite's own wait is for one reader's lock, which new readers can take over without a break.
    lock_wait::limit(Duration::ZERO);
    let start = Instant::now();
    loop {
        match connection.query_row("PRAGMA wal_checkpoint(RESTART)", [], |row| row.get::<_, bool>("busy")) {
            Ok(true) if start.elapsed() < patience => thread::sleep(LOCK_POLL),
            result => return result == Ok(false),
        }
    }
}
