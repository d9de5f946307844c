use std::{
    collections::BTreeMap,
    fmt,
    sync::Arc,
    time::{Duration, SystemTime},
};

use turnlog_core::{BotName, Seed, Timestamp};
use turnlog_runtime::store::{StorageError, StorageErrorKind, Stored, Transaction};
use turnlog_seal::{SigningKey, TrustedKey};

use crate::bot::{Bot, RandomBot};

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
    /// The bots that this program can play, by name.
    pub bots: BTreeMap<BotName, Arc<dyn Bot>>,
    /// Seals each commit.
    pub key: Option<SigningKey>,
    /// Other keys, over whose seals that one signs heads and receipts.
    pub trusted: Vec<TrustedKey>,
    /// Whether commands are decided under the versions that the log is at, and older read models are left in place.
    pub holds_rules: bool,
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
            bots: BTreeMap::from([(BotName::random(), Arc::new(RandomBot) as Arc<dyn Bot>)]),
            key: None,
            trusted: Vec::new(),
            holds_rules: false,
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

    /// Chance for `count` commands.
    pub(crate) fn draw_seeds(&self, count: usize) -> Stored<Vec<Seed>> {
        if let Some(entropy) = &self.entropy {
            return Ok((0..count).map(|_| entropy()).collect());
        }
        let mut seeds = vec![[0; 32]; count];
        getrandom::fill(seeds.as_flattened_mut()).map_err(|error| {
            StorageError::new(StorageErrorKind::Other, format!("the operating system gives no entropy: {error}"))
        })?;
        Ok(seeds.into_iter().map(Seed::from).collect())
    }
}
