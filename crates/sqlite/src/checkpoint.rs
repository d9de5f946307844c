//! When the WAL is moved into the main file, so that it can begin again.

use std::{
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use rusqlite::Connection;

use crate::{
    copier::{Copier, copy_what_readers_allow},
    lock_wait::{self, LOCK_POLL},
    place::WAL_BYTES,
    stamp,
    stock::Stock,
};

/// Syncing a file that has grown takes about twice as long as syncing one that was overwritten. Large commits are worth
/// a long WAL, but small ones should soon begin it again.
const COMMITS_PER_CHECKPOINT: u32 = 256;

/// Commands wait while the writer copies a WAL up to this length. A longer one first gets a [`Copier`], where there can be one.
const SHORT_BYTES: u64 = WAL_BYTES / 6;
/// A WAL of this length is to begin again. Commands go on beside its copiers until it has [`WAL_BYTES`].
const LONG_BYTES: u64 = WAL_BYTES / 2;
/// The second pass copies what was committed during the first, and leaves the writer little to do.
const PASSES: u32 = 2;

const MAX_COPYING: Duration = Duration::from_millis(500);

/// How long a writer waits for readers. Past [`TOLERATED_BYTES`] it waits as long again for each [`WAL_BYTES`], up to the
/// maximum, since slow readers would otherwise fill the disk.
const PATIENCE: Duration = Duration::from_millis(100);
const TOLERATED_BYTES: u64 = 8 * WAL_BYTES;
pub(crate) const MAX_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(crate) struct Checkpoints {
    copier: Option<Copier>,
    /// How many copiers have been started since the writer's own last checkpoint.
    passes: u32,
    /// Commits with changes since the last checkpoint.
    commits: u32,
    /// The WAL's length when the writer last gave up waiting for readers to leave it, or 0.
    outlasted_at: u64,
    /// How many of the WAL's pages those readers had let a checkpoint copy.
    copied: Option<i64>,
}

impl Checkpoints {
    /// Call it just before committing changes. A commit that begins a new WAL needs a stamp: the first after a checkpoint
    /// of this process, or one that finds the WAL `is_copied` by another's. So does any that a copier may take for the last.
    pub(crate) fn before_commit(&self, connection: &Connection, is_copied: bool) -> rusqlite::Result<()> {
        if self.commits == 0 || is_copied || self.copier.is_some() { stamp::advance(connection) } else { Ok(()) }
    }

    /// Takes the next step towards a checkpoint if one is due, and tells whether the writer has tried one itself.
    /// What a checkpoint fails to copy stays safe in the WAL.
    pub(crate) fn after_commit(&mut self, stock: &Arc<Stock>, connection: &Connection, file_bytes: u64) -> bool {
        self.commits += 1;
        // A WAL that has begun again may lie in a long file. A short file is not worth a query.
        let wal_bytes =
            if file_bytes > SHORT_BYTES { bytes_in_use(connection).unwrap_or(file_bytes) } else { file_bytes };
        if wal_bytes <= LONG_BYTES {
            (self.outlasted_at, self.copied) = (0, None);
        }
        let grown = wal_bytes.saturating_sub(self.outlasted_at);
        let (is_long, is_full) = (grown > LONG_BYTES, grown > WAL_BYTES);
        if !is_full && self.copier.as_ref().is_some_and(|copier| !copier.is_finished()) {
            return false;
        }
        if self.finish_copying() && stock.loss().is_some() {
            return false;
        }
        if !is_long && self.passes == 0 && self.commits < COMMITS_PER_CHECKPOINT {
            return false;
        }
        self.stamp_before_checkpoint(connection);
        if wal_bytes > SHORT_BYTES && !is_full && self.passes < PASSES {
            self.copier = Copier::start(stock);
        }
        if self.copier.is_some() {
            self.passes += 1;
            return false;
        }
        self.passes = 0;
        if is_long {
            self.begin_again(connection, wal_bytes);
        } else {
            copy_what_readers_allow(connection);
        }
        true
    }

    /// Waits for the copier, and tells whether there was one. While it runs, no other checkpoint can.
    pub(crate) fn finish_copying(&mut self) -> bool {
        self.copier.take().map(Copier::finish).is_some()
    }

    fn begin_again(&mut self, connection: &Connection, wal_bytes: u64) {
        if outwait_readers(connection, self.patience(connection, wal_bytes)) {
            (self.outlasted_at, self.copied) = (0, None);
        } else {
            (self.outlasted_at, self.copied) = (wal_bytes, copy_what_readers_allow(connection));
        }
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

/// The length of the WAL's frames.
fn bytes_in_use(connection: &Connection) -> rusqlite::Result<u64> {
    let number = |pragma, column| connection.prepare_cached(pragma)?.query_row([], |row| row.get::<_, u32>(column));
    let frames = number("PRAGMA wal_checkpoint(NOOP)", "log")?;
    Ok(u64::from(frames) * u64::from(number("PRAGMA page_size", "page_size")?))
}

/// Copies the whole WAL into the main file, unless readers outlast `patience`, and tells whether it did.
///
/// A WAL begins again only when nobody reads from it, which beside a busy writer may be never. While the writer pauses,
/// the old readers finish, and new ones find everything in the main file.
pub(crate) fn outwait_readers(connection: &Connection, patience: Duration) -> bool {
    // SQLite's own wait is for one reader's lock, which new readers can take over without a break.
    lock_wait::limit(Duration::ZERO);
    // Only the pauses count against the readers, since the tries are what copies and syncs. Beside another process's
    // commits each try does so again, so they have a limit too.
    let (start, mut paused) = (Instant::now(), Duration::ZERO);
    while let Ok(is_busy) = connection.query_row("PRAGMA wal_checkpoint(RESTART)", [], |row| row.get::<_, bool>("busy"))
    {
        if !is_busy {
            return true;
        }
        if paused >= patience || start.elapsed() >= patience + MAX_COPYING {
            break;
        }
        let pause = Instant::now();
        thread::sleep(LOCK_POLL);
        paused += pause.elapsed();
    }
    false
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

        checkpoints.begin_again(&writer, WAL_BYTES + 1);
        write();
        assert_eq!(checkpoints.patience(&writer, u64::MAX), Duration::ZERO);

        reader.execute_batch(&format!("COMMIT; {READ}")).unwrap();
        assert_eq!(checkpoints.patience(&writer, TOLERATED_BYTES), PATIENCE);
    }
}
