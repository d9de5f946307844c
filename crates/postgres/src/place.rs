//! Where a world is, and how long to wait for it.

use std::{fmt, sync::atomic::AtomicUsize, time::Duration};

use tokio_postgres::{
    Config,
    config::{Host, TargetSessionAttrs},
};
use tokio_postgres_rustls::MakeRustlsConnect;
use turnlog_runtime::store::{Mode, StorageError, StorageErrorKind as Kind, Stored};

use crate::url::Url;

pub(crate) struct Place {
    pub(crate) servers: Vec<Config>,
    /// Which of them last took a connection, and is tried first.
    pub(crate) favourite: AtomicUsize,
    pub(crate) tls: MakeRustlsConnect,
    /// Its name holds no quote and no backslash, so it can stand between either kind of quotes.
    pub(crate) schema: String,
    /// What messages call it.
    name: String,
    pub(crate) mode: Mode,
    /// How long to wait for a lock.
    pub(crate) timeout: Duration,
}

impl Place {
    pub(crate) fn new(url: &str, schema: &str, mode: Mode, timeout: Duration) -> Stored<Self> {
        let is_plain = schema.chars().all(|sign| sign.is_alphanumeric() || matches!(sign, '_' | '-' | '.'));
        // The server would cut a longer name short, and so take two worlds for one.
        if !is_plain || !(1..=63).contains(&schema.len()) || schema.starts_with("pg_") {
            let rule = "use up to 63 bytes of letters, digits, `_`, `-` and `.`, not beginning with `pg_`";
            return Err(StorageError::new(Kind::Other, format!("{schema:?} cannot name a world: {rule}")));
        }
        let unusable = |cause| StorageError::new(Kind::Other, format!("the PostgreSQL URL cannot be used: {cause}"));
        let Url { mut servers, tls } = Url::parse(url).map_err(unusable)?;
        let (ssl_mode, tls) = tls.connector().map_err(unusable)?;
        // To the server zero means no limit, and it counts milliseconds in 32 bits.
        let timeout = timeout.clamp(Duration::from_millis(1), Duration::from_secs(7 * 24 * 3600));
        let hosts = servers.iter().map(host_count).sum();
        servers.iter_mut().for_each(|config| fill_in(config.ssl_mode(ssl_mode), hosts, mode));
        let name = format!("`{schema}` in PostgreSQL at {}", servers.iter().map(address).collect::<Vec<_>>().join(","));
        Ok(Self { servers, favourite: 0.into(), tls, schema: schema.to_owned(), name, mode, timeout })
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

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

fn host_count(config: &Config) -> usize {
    config.get_hosts().len().max(config.get_hostaddrs().len())
}

/// Sets what the URL leaves open.
fn fill_in(config: &mut Config, hosts: usize, mode: Mode) {
    if config.get_application_name().is_none() {
        config.application_name("turnlog");
    }
    if config.get_connect_timeout().is_none() {
        // A dead host must leave time for the next one.
        config.connect_timeout(Duration::from_secs(if hosts > 1 { 4 } else { 10 }));
    }
    if config.get_keepalives_idle() == Config::new().get_keepalives_idle() {
        config.keepalives_idle(Duration::from_secs(30));
    }
    if config.get_keepalives_interval().is_none() {
        config.keepalives_interval(Duration::from_secs(5));
    }
    if hosts > 1 && mode != Mode::ReadOnly && config.get_target_session_attrs() == TargetSessionAttrs::Any {
        config.target_session_attrs(TargetSessionAttrs::ReadWrite);
    }
}

fn address(config: &Config) -> String {
    let server = |index| {
        let host = match config.get_hosts().get(index) {
            Some(Host::Tcp(name)) => name.clone(),
            #[cfg(unix)]
            Some(Host::Unix(folder)) => folder.display().to_string(),
            None => config.get_hostaddrs().get(index).map(ToString::to_string).unwrap_or_default(),
        };
        let ports = config.get_ports();
        format!("{}:{}", host.escape_debug(), ports.get(index).or(ports.first()).unwrap_or(&5432))
    };
    (0..host_count(config)).map(server).collect::<Vec<_>>().join(",")
}
