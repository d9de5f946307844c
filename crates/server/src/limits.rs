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
    pub(crate) event_streams: usize,
    pub(crate) jobs: usize,
    pub(crate) read_timeout: Duration,
    pub(crate) write_timeout: Duration,
    pub(crate) shutdown_timeout: Duration,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            // Many systems allow a process 1,024 open files, and the database needs some too.
            connections: 900,
            event_streams: 256,
            jobs: 2,
            read_timeout: Duration::from_secs(10),
            write_timeout: Duration::from_secs(30),
            shutdown_timeout: Duration::from_secs(10),
        }
    }
}

/// A longer timeout could overflow the clock.
const LONGEST: Duration = Duration::from_hours(24);

impl Limits {
    /// How many connections may be open. Further ones wait until one closes. The default is 900.
    pub fn connections(self, connections: usize) -> Self {
        Self { connections: connections.max(1), ..self }
    }

    /// How many event streams the host may have open, how many the viewers, and how many all seats together.
    ///
    /// The default is 256. One seat may have 8.
    pub fn event_streams(self, event_streams: usize) -> Self {
        Self { event_streams, ..self }
    }

    /// How many rebuilds and audits may run at once. The default is 2.
    pub fn jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// How long a client has to send a request's headers, and again its body. An idle connection lasts as long.
    ///
    /// The default is 10 seconds.
    pub fn read_timeout(self, timeout: Duration) -> Self {
        Self { read_timeout: timeout.min(LONGEST), ..self }
    }

    /// How long a client may take nothing of a response before it is cut off. The default is 30 seconds.
    pub fn write_timeout(self, timeout: Duration) -> Self {
        Self { write_timeout: timeout.min(LONGEST), ..self }
    }

    /// How long requests that have begun get to finish at a shutdown. The default is 10 seconds.
    pub fn shutdown_timeout(self, timeout: Duration) -> Self {
        Self { shutdown_timeout: timeout.min(LONGEST), ..self }
    }
}
