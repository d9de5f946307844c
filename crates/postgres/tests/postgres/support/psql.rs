//! Connects as turnlog and as `psql` with the same URL, variables and home, and tells how each fared.

use std::{
    process::Command,
    sync::atomic::{AtomicU32, Ordering},
};

use turnlog_postgres::Environment;
use turnlog_runtime::store::{Mode, StorageError};

use super::{LONG, RUNNER, Server, with_options};

const DESCRIPTION: &str = "SELECT DISTINCT concat_ws(' ', usename, datname, coalesce(version, 'plain'), client_dn) \
    FROM pg_stat_ssl JOIN pg_stat_activity USING (pid)";

/// In `url` and `variables`, `~` stands for the folder of `server`, which is also the home.
pub(crate) struct Client<'a> {
    pub(crate) server: &'a Server,
    pub(crate) url: &'a str,
    /// Written as in a shell.
    pub(crate) variables: &'a str,
}

impl Client<'_> {
    fn expand(&self, text: &str) -> String {
        text.replace('~', &self.server.file(""))
    }

    /// The user, the database, the version of TLS or `plain`, and the subject of the client's certificate.
    pub(crate) fn turnlog(&self) -> Result<String, StorageError> {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = COUNT.fetch_add(1, Ordering::Relaxed);
        let mut environment = Environment { home: Some(self.expand("~").into()), ..Environment::default() };
        for (name, value) in self.variables.split_whitespace().map(|pair| pair.split_once('=').unwrap()) {
            environment.variables.insert(name.to_owned(), self.expand(value));
        }
        let url = with_options(&self.expand(self.url), &format!("application_name={name}"));
        let _store = turnlog_postgres::open_in(&environment, &url, "world", Mode::Create, LONG)?;
        Ok(self.server.sql(&format!("{DESCRIPTION} WHERE application_name = '{name}'")).concat())
    }

    pub(crate) fn psql(&self) -> Option<String> {
        let query = format!("{DESCRIPTION} WHERE pid = pg_backend_pid()");
        let mut command = Command::new(RUNNER);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("PG")) {
            command.env_remove(name);
        }
        command.arg("env").args(self.expand(&format!("HOME=~ {}", self.variables)).split_whitespace());
        let output = command.args(["psql", "-XAtw", "-c", &query, &self.expand(self.url)]).output().unwrap();
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap().trim().to_owned())
    }

    /// Both connect in the same way or both fail, and what turnlog says holds `expected`.
    #[track_caller]
    pub(crate) fn assert_alike(&self, expected: &str) {
        let ours = self.assert_turnlog(expected);
        assert_eq!(ours.ok(), self.psql(), "{} {}", self.variables, self.url);
    }

    #[track_caller]
    pub(crate) fn assert_turnlog(&self, expected: &str) -> Result<String, StorageError> {
        let ours = self.turnlog();
        let said = ours.clone().unwrap_or_else(|error| error.to_string());
        assert!(said.contains(expected), "{} {}: {said}", self.variables, self.url);
        ours
    }
}
