//! A place for one test's world.

use std::{
    env, process,
    sync::atomic::{AtomicU32, Ordering},
    thread,
    time::Duration,
};

use tokio_postgres::{NoTls, SimpleQueryMessage};
use turnlog::{Location, World, WorldBuilder};
use turnlog_runtime::store::{Mode, Store, Stored};
use turnlog_testkit::conformance::Site;

/// For what must not time out, however loaded the machine is.
pub(crate) const LONG: Duration = Duration::from_secs(60);

/// The URL of the server that the tests share.
pub(crate) fn shared_url() -> String {
    env::var("TURNLOG_TEST_POSTGRES").expect("run the tests through scripts/with-postgres")
}

pub(crate) fn with_options(url: &str, options: &str) -> String {
    format!("{url}{}{options}", if url.contains('?') { '&' } else { '?' })
}

pub(crate) fn builder() -> WorldBuilder {
    World::builder().built_in().storage_timeout(LONG)
}

/// Runs a script as another program would, and gives the first column of its rows.
pub(crate) fn run_sql(url: &str, sql: &str) -> Result<Vec<String>, String> {
    let run = async {
        let (client, connection) = tokio_postgres::connect(url, NoTls).await?;
        tokio::spawn(connection);
        client.simple_query(sql).await
    };
    let runtime = || tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let messages = thread::scope(|scope| scope.spawn(|| runtime().block_on(run)).join().unwrap());
    let first_column = |message| match message {
        SimpleQueryMessage::Row(row) => Some(row.get(0).unwrap_or_default().to_owned()),
        _ => None,
    };
    Ok(messages.map_err(|error| format!("{error:?}"))?.into_iter().filter_map(first_column).collect())
}

/// A schema that does not exist yet, and is dropped with this.
pub(crate) struct Schema {
    pub(crate) url: String,
    pub(crate) name: String,
}

impl Schema {
    pub(crate) fn new() -> Self {
        Self::at(shared_url())
    }

    pub(crate) fn at(url: String) -> Self {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        // It needs quotes in SQL.
        Self { url, name: format!("Test-{}.{}", process::id(), COUNT.fetch_add(1, Ordering::Relaxed)) }
    }

    pub(crate) fn location(&self) -> Location {
        self.by_way_of(&self.url)
    }

    pub(crate) fn by_way_of(&self, url: &str) -> Location {
        Location::from(url).world(&self.name)
    }

    pub(crate) async fn world(&self) -> World {
        builder().open(self.location()).await.unwrap()
    }

    pub(crate) fn store(&self) -> Box<dyn Store> {
        self.open(Mode::Create).unwrap()
    }

    pub(crate) fn sql(&self, sql: &str) -> Vec<String> {
        self.try_sql(sql).unwrap()
    }

    /// Whether a transaction waits for one of this world's locks.
    pub(crate) fn has_waiter(&self) -> bool {
        let world = "quote_ident(current_schema())::regnamespace";
        !self
            .sql(&format!("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND classid = {world} AND NOT granted"))
            .is_empty()
    }

    fn try_sql(&self, sql: &str) -> Result<Vec<String>, String> {
        run_sql(&self.url, &format!(r#"SET search_path = "{}"; {sql}"#, self.name))
    }
}

impl Site for Schema {
    fn open(&self, mode: Mode) -> Stored<Box<dyn Store>> {
        Ok(Box::new(turnlog_postgres::open(&self.url, &self.name, mode, LONG)?))
    }

    fn run_sql(&self, sql: &str) -> Result<(), String> {
        self.try_sql(sql).map(drop)
    }
}

impl Drop for Schema {
    fn drop(&mut self) {
        // A test's own server goes as a whole, and may be unable to commit by now.
        if env::var("TURNLOG_TEST_POSTGRES").is_ok_and(|shared| shared == self.url) {
            let _ = self.try_sql(&format!(r#"SET lock_timeout = '1s'; DROP SCHEMA "{}" CASCADE"#, self.name));
        }
    }
}
