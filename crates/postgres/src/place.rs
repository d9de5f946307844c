//! Where a world is, and how long to wait for it.

use std::{fmt, sync::atomic::AtomicUsize, time::Duration};

use turnlog_runtime::store::{Mode, StorageError, StorageErrorKind as Kind, Stored};

use crate::libpq::{Environment, Settings};

pub(crate) struct WorldSchema {
    pub(crate) settings: Settings,
    /// Which of the servers last took a connection. It is tried first, so that a dead one is not waited for each time.
    pub(crate) favourite: AtomicUsize,
    /// Its name holds no quote and no backslash, so it can stand between either kind of quotes.
    pub(crate) schema: String,
    /// What messages call it.
    name: String,
    pub(crate) mode: Mode,
    /// How long to wait for a lock.
    pub(crate) timeout: Duration,
}

impl WorldSchema {
    pub(crate) fn new(
        environment: &Environment,
        url: &str,
        schema: &str,
        mode: Mode,
        timeout: Duration,
    ) -> Stored<Self> {
        let is_plain = schema.chars().all(|sign| sign.is_alphanumeric() || matches!(sign, '_' | '-' | '.'));
        // The server would cut a longer name short, and so take two worlds for one.
        if !is_plain || !(1..=63).contains(&schema.len()) || schema.starts_with("pg_") {
            let rule = "use up to 63 bytes of letters, digits, `_`, `-` and `.`, not beginning with `pg_`";
            return Err(StorageError::new(Kind::Other, format!("{schema:?} cannot name a world: {rule}")));
        }
        let unusable = |cause| StorageError::new(Kind::Other, format!("the PostgreSQL URL cannot be used: {cause}"));
        let settings = Settings::read(url, environment, mode).map_err(unusable)?;
        // To the server zero means no limit, and it counts milliseconds in 32 bits.
        let timeout = timeout.clamp(Duration::from_millis(1), Duration::from_secs(7 * 24 * 3600));
        let addresses: Vec<_> = settings.servers.iter().map(|server| server.address.to_string()).collect();
        let name = format!("`{schema}` in PostgreSQL at {}", addresses.join(","));
        Ok(Self { settings, favourite: 0.into(), schema: schema.to_owned(), name, mode, timeout })
    }

    /// How long a process may hold a lock and do nothing. It is short enough for those who wait to get their turn.
    pub(crate) fn idle_limit(&self) -> Duration {
        (self.timeout / 2).max(Duration::from_secs(1))
    }

    /// How long the server may be silent before it counts as gone. It is long enough for its own timeouts to come first.
    pub(crate) fn silence_limit(&self) -> Duration {
        self.timeout * 2 + Duration::from_secs(2)
    }

    pub(crate) fn error(&self, kind: Kind, cause: impl fmt::Display) -> StorageError {
        StorageError::new(kind, format!("{} {cause}", self.name))
    }

    pub(crate) fn no_world(&self) -> StorageError {
        StorageError::new(Kind::NoWorld, format!("there is no world {}", self.name))
    }
}

impl fmt::Debug for WorldSchema {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
