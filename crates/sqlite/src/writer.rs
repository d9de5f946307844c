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
/// The turn of one that leaves the lock free for a tenth of the time, where about one in ten of another's tries finds it so.
const LOOSE_TURN: Duration = TURN.saturating_mul(10);
const PAUSE: Duration = LOCK_POLL.saturating_mul(2);

#[derive(Debug)]
pub(crate) struct Writer {
    pub(crate) connection: Option<Connection>,
    pub(crate) checkpoints: Checkpoints,
    /// The connection's `data_version` if its last transaction was committed. Another connection's commit changes it.
    pub(crate) data_version: Option<i64>,
    turn_began: Instant,
    /// How long the lock has been free in this turn.
    gaps: Duration,
    released: Instant,
    /// When it last gave up waiting for another program's lock, and with which error.
    gave_up: Option<(Instant, StorageError)>,
}

impl Writer {
    pub(crate) fn new() -> Self {
        let now = Instant::now();
        Self {
            connection: None,
            checkpoints: Checkpoints::default(),
            data_version: None,
            turn_began: now,
            gaps: Duration::ZERO,
            released: now,
            gave_up: None,
        }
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
        self.gaps += idle;
        if idle >= PAUSE || is_turn_over(self.turn_began.elapsed(), self.gaps) {
            thread::sleep(PAUSE.saturating_sub(idle));
            (self.turn_began, self.gaps) = (Instant::now(), Duration::ZERO);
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

fn is_turn_over(length: Duration, gaps: Duration) -> bool {
    length >= if gaps >= length / 10 { LOOSE_TURN } else { TURN }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gaps_between_transactions_lengthen_a_turn_but_not_for_ever() {
        let is_over = |(length, gaps)| is_turn_over(Duration::from_millis(length), Duration::from_millis(gaps));
        assert_eq!([(99, 0), (100, 10), (999, 100)].map(is_over), [false; 3]);
        assert_eq!([(100, 9), (500, 49), (1000, 900)].map(is_over), [true; 3]);
    }
}
