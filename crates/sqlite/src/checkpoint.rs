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

/// Commands wait for a checkpoint, so where a full WAL takes longer than this to copy and sync, it is kept shorter.
const COPYING: Duration = Duration::from_millis(70);
const MAX_COPYING: Duration = Duration::from_millis(500);
pub(crate) const MIN_WAL_BYTES: u64 = WAL_BYTES / 4;

/// How long a writer waits for readers. Past [`TOLERATED_BYTES`] it waits as long again for each [`WAL_BYTES`], up to the
/// maximum, since slow readers would otherwise fill the disk.
const PATIENCE: Duration = Duration::from_millis(100);
const TOLERATED_BYTES: u64 = 8 * WAL_BYTES;
pub(crate) const MAX_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug)]
pub(crate) struct Checkpoints {
    /// The length at which the WAL is full, between [`MIN_WAL_BYTES`] and [`WAL_BYTES`].
    full_at: u64,
    /// Commits with changes since the last checkpoint.
    commits: u32,
    /// The WAL's length when the writer last gave up waiting for readers to leave it, or 0.
    outlasted_at: u64,
    /// How many of the WAL's pages those readers had let a checkpoint copy.
    copied: Option<i64>,
}

impl Default for Checkpoints {
    fn default() -> Self {
        Self { full_at: WAL_BYTES, commits: 0, outlasted_at: 0, copied: None }
    }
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
        if wal_bytes <= self.full_at {
            (self.outlasted_at, self.copied) = (0, None);
        }
        let is_too_long = wal_bytes > self.outlasted_at + self.full_at;
        if !is_too_long && self.commits < COMMITS_PER_CHECKPOINT {
            return false;
        }
        self.stamp_before_checkpoint(connection);
        if !is_too_long {
            copy_what_readers_allow(connection);
        } else if let Some(copying) = outwait_readers(connection, self.patience(connection, wal_bytes)) {
            (self.full_at, self.outlasted_at, self.copied) = (fitting_length(wal_bytes, copying), 0, None);
            // Where the WAL's index cannot be read, only its file's length shows when it is full once more.
            let _ = connection.pragma_update(None, "journal_size_limit", self.full_at.cast_signed());
        } else {
            (self.outlasted_at, self.copied) = (wal_bytes, copy_what_readers_allow(connection));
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

/// How long a WAL can be copied within [`COPYING`], if one of `bytes` took `copying`.
fn fitting_length(bytes: u64, copying: Duration) -> u64 {
    let fitting = bytes as f64 * COPYING.div_duration_f64(copying);
    (fitting as u64).clamp(MIN_WAL_BYTES, WAL_BYTES)
}

/// Makes a checkpoint that waits for nobody, and tells how many of the WAL's pages are now in the main file.
fn copy_what_readers_allow(connection: &Connection) -> Option<i64> {
    connection.query_row("PRAGMA wal_checkpoint(PASSIVE)", [], |row| row.get("checkpointed")).ok()
}

/// Copies the whole WAL into the main file, and tells how long the copying took. Nothing if readers outlast `patience`.
///
/// A WAL begins again only when nobody reads from it, which beside a busy writer may be never. While the writer pauses,
/// the old readers finish, and new ones find everything in the main file.
pub(crate) fn outwait_readers(connection: &Connection, patience: Duration) -> Option<Duration> {
    // SQLite's own wait is for one reader's lock, which new readers can take over without a break.
    lock_wait::limit(Duration::ZERO);
    // Only the pauses count against the readers, since the tries are what copies and syncs. Beside another process's
    // commits each try does so again, so they have a limit too.
    let (start, mut paused) = (Instant::now(), Duration::ZERO);
    while connection.query_row("PRAGMA wal_checkpoint(RESTART)", [], |row| row.get("busy")).ok()? {
        if paused >= patience || start.elapsed() >= patience + MAX_COPYING {
            return None;
        }
        let pause = Instant::now();
        thread::sleep(LOCK_POLL);
        paused += pause.elapsed();
    }
    Some(start.elapsed().saturating_sub(paused))
}

#[cfg(test)]
mod tests {
    use super::*;

    const READ: &str = "BEGIN; SELECT 1 FROM filler";

    #[test]
    fn a_slow_disk_gets_a_shorter_wal_and_a_quick_one_the_longest() {
        assert_eq!(fitting_length(WAL_BYTES, 2 * COPYING), WAL_BYTES / 2);
        assert_eq!(fitting_length(WAL_BYTES, 100 * COPYING), MIN_WAL_BYTES);
        assert_eq!(fitting_length(MIN_WAL_BYTES, COPYING / 2), 2 * MIN_WAL_BYTES);
        assert_eq!(fitting_length(MIN_WAL_BYTES, Duration::ZERO), WAL_BYTES);
    }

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
