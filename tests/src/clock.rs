use std::sync::{
    Arc,
    atomic::{AtomicI64, Ordering},
};

use turnlog::{Timestamp, WorldBuilder};

/// A clock that stands still between its jumps.
#[derive(Debug, Clone, Default)]
pub struct Clock {
    seconds_since_start: Arc<AtomicI64>,
}

impl Clock {
    /// In seconds.
    pub const YEAR: i64 = 365 * 24 * 60 * 60;

    /// What it shows.
    pub fn now(&self) -> Timestamp {
        Timestamp::from_unix_micros((60 * Self::YEAR + self.seconds_since_start.load(Ordering::SeqCst)) * 1_000_000)
    }

    /// Moves it, forwards or backwards.
    pub fn jump(&self, seconds: i64) {
        self.seconds_since_start.fetch_add(seconds, Ordering::SeqCst);
    }

    /// Has `builder`'s worlds go by this clock.
    pub fn drive(&self, builder: WorldBuilder) -> WorldBuilder {
        let clock = self.clone();
        builder.clock(move || clock.now())
    }
}
