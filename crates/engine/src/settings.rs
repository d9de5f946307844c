use std::{
    fmt,
    sync::Arc,
    time::{Duration, SystemTime},
};

use turnlog_core::{Seed, Timestamp};
use turnlog_runtime::store::{Stored, Transaction};

/// How an engine runs.
#[derive(Clone)]
pub struct Settings {
    /// In place of the server's or this machine's clock.
    pub clock: Option<Arc<dyn Fn() -> Timestamp + Send + Sync>>,
    /// In place of the operating system's entropy.
    pub entropy: Option<Arc<dyn Fn() -> Seed + Send + Sync>>,
    /// Roughly how much memory cached states may take.
    pub cache_bytes: u64,
    /// How many commands may wait for the writer.
    pub queue_capacity: usize,
    /// After how many events a stream gets a new snapshot.
    pub snapshot_every: u64,
    /// How long to wait for a lock, or for a server that is away.
    pub storage_timeout: Duration,
    /// How long a query waits for its read model to catch up.
    pub query_timeout: Duration,
    /// How often read models catch up when no query asks.
    pub follow_every: Option<Duration>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            clock: None,
            entropy: None,
            cache_bytes: 32 * 1024 * 1024,
            queue_capacity: 1024,
            snapshot_every: 100,
            storage_timeout: Duration::from_secs(10),
            query_timeout: Duration::from_secs(30),
            follow_every: Some(Duration::from_secs(1)),
        }
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Settings").finish_non_exhaustive()
    }
}

impl Settings {
    /// The clock that entries are stamped with.
    pub(crate) fn now(&self, transaction: &dyn Transaction) -> Stored<Timestamp> {
        match &self.clock {
            Some(clock) => Ok(clock()),
            None => Ok(transaction.now()?.unwrap_or_else(|| SystemTime::now().into())),
        }
    }
}
