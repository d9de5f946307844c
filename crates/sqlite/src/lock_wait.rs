//! How a connection waits for another's lock. SQLite's own handler backs off to 100 ms, and starves behind a busy writer.

use std::{
    cell::Cell,
    thread,
    time::{Duration, Instant},
};

/// How often a waiting process tries the lock.
pub(crate) const LOCK_POLL: Duration = Duration::from_micros(700);

// Older versions of rusqlite take only a plain function as the handler.
thread_local! {
    static LIMIT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static SINCE: Cell<Instant> = Cell::new(Instant::now());
}

/// Sets how long this thread's next statements wait.
pub(crate) fn limit(limit: Duration) {
    LIMIT.set(limit);
}

/// Tells SQLite whether to try again.
pub(crate) fn handler(tries: i32) -> bool {
    if tries == 0 {
        SINCE.set(Instant::now());
    }
    if SINCE.get().elapsed() >= LIMIT.get() {
        return false;
    }
    thread::sleep(LOCK_POLL);
    true
}
