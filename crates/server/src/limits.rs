use std::time::Duration;

/// How much of a server its clients can take.
///
/// ```
/// let limits = turnlog_server::Limits::default().connections(10_000).event_streams(4_000);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct Limits {
    pub(crate) connections: usize,
    event_streams: Option<usize>,
    pub(crate) requests_per_second: u32,
    pub(crate) jobs: usize,
    pub(crate) read_timeout: Duration,
    pub(crate) idle_timeout: Option<Duration>,
    pub(crate) write_timeout: Duration,
    pub(crate) shutdown_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            connections: connections_within(open_files_allowed()),
            event_streams: None,
            requests_per_second: 100,
            jobs: 2,
            read_timeout: Duration::from_secs(10),
            idle_timeout: None,
            write_timeout: Duration::from_secs(30),
            shutdown_timeout: Duration::from_secs(10),
        }
    }
}

/// A longer timeout could overflow the clock.
const LONGEST: Duration = Duration::from_hours(24);

pub(crate) const STREAMS_PER_CALLER: usize = 8;

/// The database needs files too: of the 1,024 that many systems allow, this leaves it 124.
fn connections_within(open_files: u64) -> usize {
    open_files.saturating_sub(124.max(open_files / 10)).clamp(16, 50_000) as usize
}

#[cfg(unix)]
fn open_files_allowed() -> u64 {
    rustix::process::getrlimit(rustix::process::Resource::Nofile).current.unwrap_or(u64::MAX)
}

#[cfg(not(unix))]
fn open_files_allowed() -> u64 {
    u64::MAX
}

impl Limits {
    /// How many connections may be open. Past it one without a token or an idle one is closed, or else the new one waits.
    ///
    /// The default is 50,000, or what the process's limit on open files leaves room for: 900 if that is 1,024.
    pub fn connections(self, connections: usize) -> Self {
        Self { connections: connections.max(1), ..self }
    }

    /// How many event streams the host may have open, how many the viewers, and how many all players and seats together.
    ///
    /// The default is 256 for the first two, and three quarters of the connections for the last. One player or seat may
    /// have 8, and a further one replaces its oldest.
    pub fn event_streams(self, event_streams: usize) -> Self {
        Self { event_streams: Some(event_streams), ..self }
    }

    /// How many requests each player and each seat may send in a second. Five seconds' worth may come at once.
    ///
    /// The default is 100.
    pub fn requests_per_second(self, requests: u32) -> Self {
        Self { requests_per_second: requests.max(1), ..self }
    }

    /// How many rebuilds and audits may run at once. The default is 2.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// How long a client has to send a request's headers, and again its body. The default is 10 seconds.
    pub fn read_timeout(self, timeout: Duration) -> Self {
        Self { read_timeout: timeout.min(LONGEST), ..self }
    }

    /// How long a connection waits for the headers of its next request. The default is the [read timeout](Self::read_timeout).
    ///
    /// Make it longer than a proxy or a load balancer keeps an idle connection, or that may send into a closed one.
    pub fn idle_timeout(self, timeout: Duration) -> Self {
        Self { idle_timeout: Some(timeout.min(LONGEST)), ..self }
    }

    /// How long a client may take nothing of a response before it is cut off. The default is 30 seconds.
    pub fn write_timeout(self, timeout: Duration) -> Self {
        Self { write_timeout: timeout.min(LONGEST), ..self }
    }

    /// How long requests that have begun get to finish at a shutdown. The default is 10 seconds.
    pub fn shutdown_timeout(self, timeout: Duration) -> Self {
        Self { shutdown_timeout: timeout.min(LONGEST), ..self }
    }

    pub(crate) fn streams_of_host(&self) -> usize {
        self.event_streams.unwrap_or(256)
    }

    /// An event stream is never closed to make room for a connection, so by default a quarter are left for requests.
    pub(crate) fn streams_of_players(&self) -> usize {
        self.event_streams.unwrap_or(self.connections - self.connections / 4)
    }

    pub(crate) fn connections_per_caller(&self) -> usize {
        (self.connections / 4).clamp(STREAMS_PER_CALLER + 4, 64)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_defaults_follow_the_limit_on_open_files_and_serve_5000_matches_of_six() {
        assert_eq!([0, 1024, 4096, u64::MAX].map(connections_within), [16, 900, 3687, 50_000]);
        assert!(Limits::default().connections(connections_within(65_536)).streams_of_players() >= 5_000 * 6);
    }
}
