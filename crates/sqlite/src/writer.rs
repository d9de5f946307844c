//! The one connection that writes, and how it shares the lock with other processes.

use std::{
    thread,
    time::{Duration, Instant},
};

use rusqlite::Connection;
use turnlog_runtime::store::{StorageError, Stored};

use crate::{checkpoint::Checkpoints, lock_wait::LOCK_POLL};

/// SQLite's lock is not fair. A process that has kept it for this long pauses, so that a waiting one can take it.
pub(crate) const TURN: Duration = Duration::from_millis(100);
const PAUSE: Duration = LOCK_POLL.saturating_mul(2);

#[derive(Debug)]
pub(crate) struct Writer {
    pub(crate) connection: Option<Connection>,
    pub(crate) checkpoints: Checkpoints,
    /// The connection's `data_version` if its last transaction was committed. Another connection's commit changes it.
    pub(crate) data_version: Option<i64>,
    turn_began: Instant,
    released: Instant,
    /// When it last gave up waiting for another program's lock, and with which error.
    gave_up: Option<(Instant, StorageError)>,
}

impl Writer {
    pub(crate) fn new() -> Self {
        let now = Instant::now();
        let checkpoints = Checkpoints::default();
        Self { connection: None, checkpoints, data_version: None, turn_began: now, released: now, gave_up: None }
    }

    /// Readies the writer for a thread that has waited for it since `asked`.
    pub(crate) fn take_turn(&mut self, asked: Instant, timeout: Duration) -> Stored<()> {
        // A thread that was queued here while another waited out a whole timeout gets that error too. Otherwise each
        // queued thread would wait a whole timeout in turn.
        if let Some((when, busy)) = &self.gave_up
            && when.saturating_duration_since(asked) > timeout
        {
            return Err(busy.clone());
        }
        let idle = self.released.elapsed();
        if idle >= PAUSE || self.turn_began.elapsed() >= TURN {
            thread::sleep(PAUSE.saturating_sub(idle));
            self.turn_began = Instant::now();
        }
        Ok(())
    }

    pub(crate) fn give_up(&mut self, busy: StorageError) {
        self.gave_up = Some((Instant::now(), busy));
    }

    pub(crate) fn put_back(&mut self, connection: Option<Connection>) {
        // A connection that found the file read-only would stay so after the file no longer is.
        self.connection = connection.filter(|connection| connection.is_readonly("main") == Ok(false));
        self.data_version = self.data_version.filter(|_| self.connection.is_some());
        self.released = Instant::now();
    }
}
