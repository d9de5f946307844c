//! How long the writer waits before it begins a batch.
//!
//! A commit costs about as much CPU as several commands do. So when callers overlap, the writer waits a moment for as
//! many as it has just seen. A lone caller never waits.

use std::{
    sync::{
        Arc, OnceLock,
        atomic::{AtomicU64, Ordering::SeqCst},
    },
    thread::{self, Thread},
    time::{Duration, Instant},
};

use tokio::sync::mpsc::UnboundedReceiver;

/// Falling asleep and being woken takes about this long.
const STAY_AWAKE: Duration = Duration::from_micros(100);
const PATIENCE_FOR_EACH_CALLER: Duration = Duration::from_micros(200);
const MAX_PATIENCE: Duration = Duration::from_millis(3);

/// Wakes the writer when all that it waits for has come, and not for each command.
#[derive(Debug, Default)]
pub(super) struct Arrivals {
    count: AtomicU64,
    awaited: AtomicU64,
    writer: OnceLock<Thread>,
}

impl Arrivals {
    /// Call it once a message is in the queue.
    pub(super) fn add(&self) {
        if self.count.fetch_add(1, SeqCst) + 1 == self.awaited.load(SeqCst)
            && let Some(writer) = self.writer.get()
        {
            writer.unpark();
        }
    }

    /// Waits until none is `missing`, or `patience` has passed.
    fn wait(&self, patience: Duration, missing: impl Fn() -> usize) {
        self.writer.get_or_init(thread::current);
        let start = Instant::now();
        loop {
            // Counted first, so that a message which comes meanwhile wakes the writer early and not late.
            let awaited = self.count.load(SeqCst) + missing() as u64;
            self.awaited.store(awaited, SeqCst);
            let left = patience.saturating_sub(start.elapsed());
            if missing() == 0 || left.is_zero() {
                return;
            }
            if self.count.load(SeqCst) < awaited {
                thread::park_timeout(left);
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Pace {
    pub(super) arrivals: Arc<Arrivals>,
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
        self.arrivals.wait(self.patience(), || self.callers.saturating_sub(1 + queue.len()));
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
        let patience = |callers| Pace { callers, ..Pace::default() }.patience();
        assert_eq!([0, 1].map(patience), [Duration::ZERO; 2]);
        assert_eq!([2, usize::MAX].map(patience), [PATIENCE_FOR_EACH_CALLER, MAX_PATIENCE]);
    }

    #[test]
    fn the_last_of_the_awaited_messages_wakes_the_writer() {
        for _ in 0..100 {
            let (arrivals, (sender, queue)) = (Arrivals::default(), mpsc::unbounded_channel());
            thread::scope(|scope| {
                for _ in 0..3 {
                    scope.spawn(|| {
                        sender.send(()).unwrap();
                        arrivals.add();
                    });
                }
                arrivals.wait(Duration::MAX, || 3 - queue.len());
                assert_eq!(queue.len(), 3);
            });
        }
    }

    #[test]
    fn callers_who_do_not_come_back_hold_up_no_batch() {
        let (sender, mut queue) = mpsc::unbounded_channel();
        sender.send("the only one").unwrap();
        assert_eq!(Pace { callers: 64, is_brisk: true, ..Pace::default() }.wait(&mut queue), Some("the only one"));
    }
}
