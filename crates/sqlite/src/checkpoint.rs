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

/// How long a writer waits for readers. Past [`TOLERATED_BYTES`] it waits as long again for each [`WAL_BYTES`], up to the
/// maximum, since slow readers would otherwise fill the disk.
const PATIENCE: Duration = Duration::from_millis(100);
const TOLERATED_BYTES: u64 = 8 * WAL_BYTES;
pub(crate) const MAX_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(crate) struct Checkpoints {
    /// Commits with changes since the last checkpoint.
    commits: u32,
    /// The WAL's length when the writer last gave up waiting for readers to leave it, or 0.
    outlasted_at: u64,
    /// How many of the WAL's pages those readers had let a checkpoint copy.
    copied: Option<i64>,
}

impl Checkpoints {
    /// Call it just before committing changes. A commit that begins a new WAL needs a stamp: the first after a checkpoint
    /// of this process, or one that finds the WAL `is_copied` by another's.
    pub(crate) fn before_commit(&self, connection: &Connection, is_copied: bool) -> rusqlite::Result<()> {
        if self.commits == 0 || is_copied { stamp::advance(connection) } else { Ok(()) }
    }

    /// Makes a checkpoint if one is due, and tells whether it did. What that fails to copy stays safe in the WAL.
    pub(crate) fn after_commit(&mut self, connection: &Connection, wal_bytes: u64) -> bool {
        self.commits += 1;
        if wal_bytes <= WAL_BYTES {
            (self.outlasted_at, self.copied) = (0, None);
        }
        let is_too_long = wal_bytes > self.outlasted_at + WAL_BYTES;
        if !is_too_long && self.commits < COMMITS_PER_CHECKPOINT {
            return false;
        }
        self.stamp_before_checkpoint(connection);
        if is_too_long {
            (self.outlasted_at, self.copied) = if outwait_readers(connection, self.patience(connection, wal_bytes)) {
                (0, None)
            } else {
                (wal_bytes, copy_what_readers_allow(connection))
            };
        } else {
            copy_what_readers_allow(connection);
        }
        true
    }

    fn patience(&self, connection: &Connection, wal_bytes: u64) -> Duration {
        // A reader that has stayed since the last pause would outlast this one too.
        if self.copied.is_some() && self.copied == copy_what_readers_allow(connection) {
            return Duration::ZERO;
        }
        let times = 1 + wal_bytes.saturating_sub(TOLERATED_BYTES) / WAL_BYTES;
        PATIENCE.saturating_mul(times.try_into().unwrap_or(u32::MAX)).min(MAX_PATIENCE)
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

/// Makes a checkpoint that waits for nobody, and tells how many of the WAL's pages are now in the main file.
fn copy_what_readers_allow(connection: &Connection) -> Option<i64> {
    connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get("checkpointed")).ok()
}

/// Copies the whole WAL into the main file, and tells whether its readers had left it in time.
///
/// A WAL begins again only when nobody reads from it, which beside a busy writer may be never. While the writer pauses,
/// the old readers finish, and new ones find everything in the main file.
pub(crate) fn outwait_readers(connection: &Connection, patience: Duration) -> bool {
    // SQLite's own wait is for one reader's lock, which new readers can take over without a break.
    lock_wait::limit(Duration::ZERO);
    // The first try does most of the copying, and its time is not the readers' fault.
    let mut first_try = None;
    loop {
        match connection.query_row("PRAGMA wal_checkpoint(RESTART)", [], |row| row.get::<_, bool>("busy")) {
            Ok(true) if first_try.get_or_insert_with(Instant::now).elapsed() < patience => thread::sleep(LOCK_POLL),
            result => return result == Ok(false),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const READ: &str = "BEGIN; SELECT 1 FROM filler";

    #[test]
    fn a_writer_pauses_long_only_for_a_long_wal_and_never_twice_for_one_reader() {
        let folder = tempfile::tempdir().unwrap();
        let [mut writer, reader] = [(); 2].map(|()| Connection::open(folder.path().join("world.db")).unwrap());
        writer.busy_handler(Some(lock_wait::handler)).unwrap();
        writer.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE filler (n)").unwrap();
        let write = || writer.execute_batch("INSERT INTO filler VALUES (1)").unwrap();
        let mut checkpoints = Checkpoints::default();
        reader.execute_batch(READ).unwrap();
        write();
        assert_eq!(checkpoints.patience(&writer, TOLERATED_BYTES), PATIENCE);
        assert_eq!(checkpoints.patience(&writer, u64::MAX), MAX_PATIENCE);

        checkpoints.after_commit(&writer, WAL_BYTES + 1);
        write();
        assert_eq!(checkpoints.patience(&writer, u64::MAX), Duration::ZERO);

        reader.execute_batch(&format!("COMMIT; {READ}")).unwrap();
        assert_eq!(checkpoints.patience(&writer, TOLERATED_BYTES), PATIENCE);
    }
}
