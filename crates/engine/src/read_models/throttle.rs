//! How much one step may write, and how long it waits before it does.
//!
//! On SQLite a step holds the only write lock, so commands wait for it. What a row costs depends on the table, its size
//! and the disk, so each step is timed, and the next is sized by it.

use std::time::{Duration, Instant};

use turnlog_core::Position;

/// How long a step should hold the lock, beyond what its commit takes in any case.
const HOLD: Duration = Duration::from_millis(15);
/// While no commands come, steps are this many times as long, since one write of a page then serves more rows.
const LONGER_WHEN_QUIET: f64 = 6.0;
/// How long a command counts as a sign that more will come.
const MEMORY: Duration = Duration::from_secs(1);

const MIN_ROWS: f64 = 100.0;
const FIRST_ROWS: f64 = 500.0;
const MAX_ROWS: f64 = 20_000.0;
const MAX_ENTRIES: u64 = 40_000;

/// The size of one step. It ends with the entry that reaches either limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Allowance {
    pub(super) entries: u64,
    pub(super) rows: usize,
}

impl Allowance {
    /// For a server, where a step's lock holds up no command.
    pub(super) const FULL: Self = Self { entries: MAX_ENTRIES, rows: usize::MAX };
}

/// What a step did under the lock.
#[derive(Debug, Clone, Copy)]
pub(super) struct Written {
    pub(super) entries: u64,
    pub(super) rows: usize,
    pub(super) head: Position,
    pub(super) locked: Instant,
    pub(super) released: Instant,
}

#[derive(Debug)]
pub(super) struct Throttle {
    /// How many can be written within [`HOLD`].
    rows: f64,
    entries_per_row: f64,
    /// The shortest hold so far, which stands for the cost of a commit. Smaller steps would not make that any less.
    quickest: Duration,
    last: Option<Written>,
    /// The head when the step in hand began.
    head: Option<Position>,
    /// When the log was last found to have grown.
    grew: Option<Instant>,
    /// When it was last found to have grown during a step, which a caller who writes and reads in turn never causes.
    overtaken: Option<Instant>,
}

impl Default for Throttle {
    fn default() -> Self {
        let (last, head, grew, overtaken) = Default::default();
        Self { rows: FIRST_ROWS, entries_per_row: 1.0, quickest: Duration::MAX, last, head, grew, overtaken }
    }
}

impl Throttle {
    /// Begins a step, at a moment when the log ends at `head`.
    pub(super) fn begin(&mut self, head: Position, now: Instant) -> Allowance {
        if self.head.replace(head) != Some(head) {
            self.grew = Some(now);
        }
        let rows = if is_recent(self.grew, now) { self.rows } else { self.rows * LONGER_WHEN_QUIET };
        Allowance { entries: ((rows * self.entries_per_row) as u64).clamp(1, MAX_ENTRIES), rows: rows as usize }
    }

    /// Ends a step. It does nothing unless [`Throttle::begin`] has been called.
    pub(super) fn end(&mut self, step: Written) {
        let Some(head) = self.head.replace(step.head) else { return };
        if head != step.head {
            (self.grew, self.overtaken) = (Some(step.locked), Some(step.locked));
        }
        let (held, rows) = (step.released - step.locked, step.rows as f64);
        self.quickest = self.quickest.min(held);
        let for_rows = held - self.quickest;
        // A few rows that were written quickly say nothing about many.
        if rows >= self.rows / 2.0 || for_rows > HOLD {
            let fitting = rows * HOLD.div_duration_f64(for_rows.max(Duration::from_micros(1)));
            self.rows = fitting.clamp(self.rows / 2.0, self.rows * 2.0).clamp(MIN_ROWS, MAX_ROWS);
        }
        self.entries_per_row = step.entries.max(1) as f64 / rows.max(1.0);
        self.last = Some(step);
    }

    /// What is left of a rest that lasts `times` as long as the last step held the lock. There is none unless commands
    /// compete for the lock.
    pub(super) fn rest(&self, times: u32, now: Instant) -> Duration {
        let Some(Written { locked, released, .. }) = self.last.filter(|_| is_recent(self.overtaken, now)) else {
            return Duration::ZERO;
        };
        (released + ((released - locked) * times).min(MEMORY / 2)).saturating_duration_since(now)
    }
}

fn is_recent(time: Option<Instant>, now: Instant) -> bool {
    time.is_some_and(|time| now.saturating_duration_since(time) < MEMORY)
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLI: Duration = Duration::from_millis(1);

    /// Takes 100 full steps on a made-up disk. Gives how long the last held the lock, and when it let go.
    fn settle(throttle: &mut Throttle, commit: Duration, row: Duration, commands_per_step: u64) -> (Duration, Instant) {
        let (mut now, mut head, mut held) = (Instant::now(), 1, Duration::ZERO);
        for step in 0..100 {
            let allowed = throttle.begin(head.into(), now).rows;
            let rows = if step == 0 { 1 } else { allowed };
            (head, held) = (head + commands_per_step, commit + row * rows as u32);
            throttle.end(Written { entries: rows as u64, rows, head: head.into(), locked: now, released: now + held });
            now += held;
        }
        (held, now)
    }

    #[test]
    fn a_step_takes_the_same_time_whatever_a_row_costs() {
        for micros in [2, 20, 100] {
            let (held, _) = settle(&mut Throttle::default(), MILLI, Duration::from_micros(micros), 1);
            assert!(held.abs_diff(HOLD + MILLI) < MILLI, "{held:?} with rows of {micros} µs");
        }
    }

    #[test]
    fn a_slow_sync_does_not_shrink_the_steps() {
        let (held, _) = settle(&mut Throttle::default(), 50 * MILLI, Duration::from_micros(5), 1);
        assert!(held.abs_diff(HOLD + 50 * MILLI) < MILLI, "{held:?}");
    }

    #[test]
    fn only_beside_commands_are_steps_short_and_followed_by_a_rest() {
        let mut throttle = Throttle::default();
        let (held, now) = settle(&mut throttle, MILLI, Duration::from_micros(20), 0);
        assert!(held > 5 * HOLD && throttle.rest(2, now).is_zero(), "{held:?}");

        let mut throttle = Throttle::default();
        let (held, now) = settle(&mut throttle, MILLI, Duration::from_micros(20), 1);
        assert_eq!([now, now + held].map(|now| throttle.rest(2, now)), [2 * held, held]);
    }
}
