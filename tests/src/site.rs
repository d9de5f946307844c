use std::{env, fs, path::Path, thread};

use tempfile::TempDir;
use tokio_postgres::{NoTls, SimpleQueryMessage};
use turnlog::{Location, World, WorldBuilder};

use crate::checks::PATIENCE;

/// A place for one world, which is cleared when this is dropped.
#[derive(Debug)]
pub struct Site {
    location: Location,
    place: Place,
}

#[derive(Debug)]
enum Place {
    Folder { _removed_on_drop: TempDir },
    Schema { url: String, name: String },
}

impl Site {
    /// An SQLite file that does not exist yet, alone in its folder.
    pub fn file() -> Self {
        let folder = TempDir::new().unwrap();
        Self { location: folder.path().join("world.db").into(), place: Place::Folder { _removed_on_drop: folder } }
    }

    /// A copy of the world that the first release stored, in format 1.
    pub fn released() -> Self {
        let site = Self::file();
        fs::write(site.path(), include_bytes!("../../crates/turnlog/tests/fixtures/format-1/world.db")).unwrap();
        site
    }

    /// A schema that does not exist yet, on the server that `TURNLOG_TEST_POSTGRES` names.
    pub fn schema() -> Self {
        let url = env::var("TURNLOG_TEST_POSTGRES").expect("run this through scripts/with-postgres");
        let name = format!("faults_{:x}", fastrand::u64(..));
        Self { location: Location::from(&url).world(&name), place: Place::Schema { url, name } }
    }

    /// The built-in games, with read models that move only when asked, and timeouts that outlast a loaded machine.
    pub fn builder() -> WorldBuilder {
        World::builder().built_in().catch_up_every(None).storage_timeout(PATIENCE).query_timeout(PATIENCE)
    }

    /// Opens the world with [`Site::builder`]. Each call starts an engine of its own, as another process would.
    pub async fn open(&self) -> World {
        self.open_with(Self::builder()).await
    }

    /// Opens the world, and creates it if there is none.
    pub async fn open_with(&self, builder: WorldBuilder) -> World {
        builder.open(&self.location).await.unwrap()
    }

    /// Where the world is.
    pub fn location(&self) -> &Location {
        &self.location
    }

    /// Whether the store is SQLite.
    pub fn is_file(&self) -> bool {
        self.location.path().is_some()
    }

    /// The file of a world that has one.
    pub fn path(&self) -> &Path {
        self.location.path().unwrap()
    }

    /// The folder of a world that has a file.
    pub fn folder(&self) -> &Path {
        self.path().parent().unwrap()
    }

    /// Runs statements as another program would.
    pub fn run_sql(&self, sql: &str) -> Result<(), String> {
        match &self.place {
            Place::Folder { .. } => self.connect().execute_batch(sql).map_err(|error| error.to_string()),
            Place::Schema { url, name } => ask_server(url, name, sql).map(drop).map_err(|error| format!("{error:?}")),
        }
    }

    /// The number that a query selects.
    pub fn count(&self, sql: &str) -> i64 {
        match &self.place {
            Place::Folder { .. } => self.connect().query_row(sql, [], |row| row.get(0)).unwrap(),
            Place::Schema { url, name } => ask_server(url, name, sql).unwrap().unwrap().parse().unwrap(),
        }
    }

    /// Another program's connection to the file.
    pub fn connect(&self) -> rusqlite::Connection {
        let connection = rusqlite::Connection::open(self.path()).unwrap();
        connection.busy_timeout(PATIENCE).unwrap();
        connection
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        if let Place::Schema { name, .. } = &self.place {
            let _ = self.run_sql(&format!("SET lock_timeout = '1s'; DROP SCHEMA {name} CASCADE"));
        }
    }
}

/// The first value that the statements select. It takes a thread of its own, since its callers are within a runtime.
fn ask_server(url: &str, schema: &str, sql: &str) -> Result<Option<String>, tokio_postgres::Error> {
    #[tokio::main(flavor = "current_thread")]
    async fn ask(url: &str, sql: &str) -> Result<Option<String>, tokio_postgres::Error> {
        let (client, connection) = tokio_postgres::connect(url, NoTls).await?;
        tokio::spawn(connection);
        Ok(client.simple_query(sql).await?.iter().find_map(|message| match message {
            SimpleQueryMessage::Row(row) => row.get(0).map(str::to_owned),
            _ => None,
        }))
    }
    thread::scope(|scope| scope.spawn(|| ask(url, &format!("SET search_path = {schema}; {sql}"))).join().unwrap())
}
