//! A server that one test has to itself, to stop or to configure.

use std::{
    fs,
    net::TcpListener,
    process::{self, Command},
    sync::atomic::{AtomicU32, Ordering},
};

use super::{run_sql, wait_until};

pub(super) const RUNNER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/postgres-program");

pub(crate) const PASSWORD: &str = "correct-horse";

/// Runs a program as the user whom servers run as, and gives its output.
pub(crate) fn run(arguments: &[&str]) -> String {
    let output = Command::new(RUNNER).args(arguments).output().unwrap();
    assert!(output.status.success(), "{arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

/// Below those that the system hands out, so that it stays free while its server is stopped.
fn free_port() -> u16 {
    static COUNT: AtomicU32 = AtomicU32::new(0);
    let next = || 10_000 + ((process::id() % 500 * 20 + COUNT.fetch_add(1, Ordering::Relaxed)) % 10_000) as u16;
    std::iter::repeat_with(next).find(|&port| TcpListener::bind(("127.0.0.1", port)).is_ok()).unwrap()
}

pub(crate) struct Server {
    folder: String,
    pub(crate) port: u16,
}

impl Server {
    fn vacant() -> Self {
        Self { folder: run(&["mktemp", "-d", "/tmp/turnlog-postgres.XXXXXX"]), port: free_port() }
    }

    /// Not started yet.
    pub(crate) fn new() -> Self {
        let server = Self::vacant();
        fs::write(server.file("password"), PASSWORD).unwrap();
        let (data, password) = (server.file("data"), server.file("password"));
        let login = ["--username=turnlog", "--auth=scram-sha-256", "--pwfile", &password];
        run(&[&["initdb", "--no-sync", "--encoding=UTF8", "--locale=C", "--pgdata", &data][..], &login].concat());
        server
    }

    /// Starts a standby, for which this server's commits wait from then on.
    pub(crate) fn synchronous_standby(&self) -> Self {
        let standby = Self::vacant();
        let (data, url) = (standby.file("data"), self.url());
        run(&["pg_basebackup", "--no-sync", "--checkpoint=fast", "--write-recovery-conf", "-D", &data, "-d", &url]);
        standby.start();
        self.set("synchronous_standby_names = '*'");
        wait_until(|| self.sql("SELECT sync_state FROM pg_stat_replication") == ["sync"]);
        standby
    }

    pub(crate) fn file(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }

    pub(crate) fn url(&self) -> String {
        format!("postgres://turnlog:{PASSWORD}@127.0.0.1:{}/postgres", self.port)
    }

    pub(crate) fn sql(&self, sql: &str) -> Vec<String> {
        run_sql(&self.url(), sql).unwrap()
    }

    pub(crate) fn set(&self, setting: &str) {
        self.sql(&format!("ALTER SYSTEM SET {setting}"));
        self.reload();
    }

    pub(crate) fn reload(&self) {
        let loaded = || self.sql("SELECT pg_conf_load_time()");
        let before = loaded();
        self.sql("SELECT pg_reload_conf()");
        wait_until(|| loaded() != before);
    }

    fn control(&self, arguments: &[&str]) {
        run(&[&["pg_ctl", "--wait", "--pgdata", &self.file("data")], arguments].concat());
    }

    pub(crate) fn start(&self) -> &Self {
        let options =
            format!("-h 127.0.0.1 -p {} -k '' -c shared_buffers=16MB -c wal_retrieve_retry_interval=100ms", self.port);
        self.control(&["start", "--log", &self.file("log"), "--options", &options]);
        self
    }

    pub(crate) fn kill(&self) {
        self.control(&["stop", "--mode=immediate"]);
    }

    pub(crate) fn promote(&self) {
        self.control(&["promote"]);
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = Command::new(RUNNER).args(["pg_ctl", "stop", "--mode=immediate", "-D", &self.file("data")]).output();
        let _ = fs::remove_dir_all(&self.folder);
    }
}
