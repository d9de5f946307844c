//! Somebody who can write to the database, and has the program, but not the key.

mod auditing;
mod heads;
mod writing;

use turnlog::{Error, SigningKey, StorageErrorKind, SubmitError, World, WorldBuilder, character::Create};
use turnlog_tests::{Site, eventually};

use crate::support::{Answer, hit};

fn new_key() -> SigningKey {
    SigningKey::generate("example.org/arena").unwrap()
}

fn with(key: &SigningKey) -> WorldBuilder {
    Site::builder().key(key.clone())
}

/// A world of four entries, each in a commit of its own: Ann, Bob and two blows.
async fn played(site: &Site, builder: WorldBuilder) -> World {
    let world = site.open_with(builder).await;
    for id in ["ann", "bob"] {
        world.submit(Create::new(id).unwrap()).await.unwrap();
    }
    for key in ["first", "second"] {
        hit(&world, 10).key(key).await.unwrap();
    }
    world
}

/// Runs `sql` past the guards, and leaves them in place.
pub(crate) fn forge(site: &Site, sql: &str) {
    if site.is_file() {
        let connection = site.connect();
        connection.set_db_config(rusqlite::config::DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false).unwrap();
        return connection.execute_batch(sql).unwrap();
    }
    let switch =
        |how| ["entries", "events", "seals"].map(|table| format!("ALTER TABLE {table} {how} TRIGGER USER;")).concat();
    site.run_sql(&format!("{} {sql}; {}", switch("DISABLE"), switch("ENABLE"))).unwrap();
}

fn cut_off_after(site: &Site, position: u64) {
    forge(
        site,
        &["entries", "events", "seals"]
            .map(|table| format!("DELETE FROM {table} WHERE position > {position}"))
            .join(";"),
    );
}

/// Appends a blow by the rules, with the right hash and no seal.
async fn slip_in(site: &Site) {
    let forger = site.open_with(with(&new_key())).await;
    let position = hit(&forger, 1).await.unwrap().position();
    forger.close().await.unwrap();
    forge(site, &format!("DELETE FROM seals WHERE position = {position}"));
}

async fn until(holds: impl AsyncFn() -> bool) {
    eventually(async {
        while !holds().await {
            tokio::time::sleep(std::time::Duration::from_millis(10)).await;
        }
    })
    .await;
}

fn storage_failure(answer: Answer) -> Option<StorageErrorKind> {
    match answer {
        Err(SubmitError::Storage(cause)) => Some(cause.kind()),
        _ => None,
    }
}

/// The position that the key will not vouch for.
async fn unvouched(world: &World) -> Option<u64> {
    match world.signed_head().await {
        Ok(_) => None,
        Err(Error::NotSealed { position, .. }) => Some(position.get()),
        Err(other) => panic!("{other}"),
    }
}
