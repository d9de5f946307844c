//! What libpq looks at beside the URL.

use std::{collections::BTreeMap, env, path::PathBuf};

/// The variables and the folder that fill in what a URL leaves open.
#[derive(Clone, Default)]
#[allow(missing_debug_implementations, reason = "it may hold a password")]
pub struct Environment {
    /// Those that begin with `PG`.
    pub variables: BTreeMap<String, String>,
    /// The user's home, or on Windows the folder of their application data.
    pub home: Option<PathBuf>,
}

impl Environment {
    pub(crate) fn of_this_process() -> Self {
        let mut variables = BTreeMap::new();
        for (name, value) in env::vars_os() {
            if let Some(name) = name.to_str().filter(|name| name.starts_with("PG")) {
                variables.insert(name.to_owned(), value.to_string_lossy().into_owned());
            }
        }
        let home = if cfg!(windows) { env::var_os("APPDATA").map(PathBuf::from) } else { env::home_dir() };
        Self { variables, home }
    }

    /// An empty variable counts as unset, since a container's configuration passes an unset variable on as an empty
    /// one.
    pub(super) fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// A file in `~/.postgresql`, if it is there.
    pub(super) fn tls_file(&self, name: &str) -> Option<PathBuf> {
        let folder = if cfg!(windows) { "postgresql" } else { ".postgresql" };
        Some(self.home.as_ref()?.join(folder).join(name)).filter(|path| path.exists())
    }

    pub(super) fn password_file(&self) -> Option<PathBuf> {
        Some(self.home.as_ref()?.join(if cfg!(windows) { "postgresql/pgpass.conf" } else { ".pgpass" }))
    }
}
