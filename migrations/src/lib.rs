//! The SQL that makes and upgrades turnlog's databases. It is not public API.

/// The SQL of one store.
#[derive(Debug)]
pub struct Schema {
    /// A world in format N has had the first N of these. A released one is never changed.
    pub migrations: &'static [&'static str],
    /// Makes whichever tables and indexes beside the log are missing, since anybody may delete those.
    pub derived: &'static str,
}

/// For SQLite.
pub const SQLITE: Schema = Schema {
    migrations: &[include_str!("../sqlite/0001_log.sql"), include_str!("../sqlite/0002_callers_and_seals.sql")],
    derived: include_str!("../sqlite/derived.sql"),
};

/// For PostgreSQL. It runs with the world's schema as the search path.
pub const POSTGRES: Schema = Schema {
    migrations: &[include_str!("../postgres/0001_log.sql"), include_str!("../postgres/0002_callers_and_seals.sql")],
    derived: include_str!("../postgres/derived.sql"),
};
