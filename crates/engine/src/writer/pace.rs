//! How long the writer waits before it begins a batch.
//!
//! A commit costs about as much CPU as several commands do. So when callers overlap, the writer waits a moment for as
//! many as it has just seen. A lone caller never waits.

use std::{
    thread,
    time::{Duration, Instant},
};

use tokio::sync::mpsc::UnboundedReceiver;

/// Falling asleep and being woken takes about this long.
const STAY_AWAKE: Duration = Duration::from_micros(100);
const PATIENCE_FOR_EACH_CALLER: Duration = Duration::from_micros(200);
const MAX_PATIENCE: Duration = Duration::from_millis(3);

#[derive(Default)]
pub(super) struct Pace {
    /// How many commands were under way at the end of the last commit.
    callers: usize,
    /// Whether the last batch began so soon after the one before it that staying awake is worth the CPU.
    is_brisk: bool,
}

impl Pace {
    pub(super) fn expect(&mut self, callers: usize) {
        self.callers = callers;
    }

    /// The first message of the next batch, or nothing if the queue is closed and empty.
    pub(super) fn wait<T>(&mut self, queue: &mut UnboundedReceiver<T>) -> Option<T> {
        let start = Instant::now();
        while self.is_brisk && queue.len() < self.callers && start.elapsed() < 2 * STAY_AWAKE {
            thread::yield_now();
        }
        let first = queue.blocking_recv()?;
        let (arrival, patience) = (Instant::now(), self.patience());
        while 1 + queue.len() < self.callers && arrival.elapsed() < patience {
            thread::sleep((arrival.elapsed() / 2).max(STAY_AWAKE));
        }
        self.is_brisk = start.elapsed() < 4 * STAY_AWAKE;
        Some(first)
    }

    fn patience(&self) -> Duration {
        let others = u32::try_from(self.callers.saturating_sub(1)).unwrap_or(u32::MAX);
        PATIENCE_FOR_EACH_CALLER.saturating_mul(others).min(MAX_PATIENCE)
    }
}

#[cfg(test)]
mod tests {
    use tokio::sync::mpsc;

    use super::*;

    #[test]
    fn a_lone_caller_is_not_kept_waiting_and_a_crowd_only_briefly() {
        let patience = |callers| Pace { callers, is_brisk: false }.patience();
        assert_eq!([0, 1].map(patience), [Duration::ZERO; 2]);
        assert_eq!([2, usize::MAX].map(patience), [PATIENCE_FOR_EACH_CALLER, MAX_PATIENCE]);
    }

    #[test]
    fn callers_who_do_not_come_back_hold_up_no_batch() {
        let (sender, mut queue) = mpsc::unbounded_channel();
        sender.send("the only one").unwrap();
        assert_eq!(Pace { callers: 64, is_brisk: true }.wait(&mut queue), Some("the only one"));
    }
}
