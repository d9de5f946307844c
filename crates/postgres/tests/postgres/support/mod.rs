mod load;
mod proxy;
mod psql;
mod schema;
mod server;

use std::{
    thread,
    time::{Duration, Instant},
};

pub(crate) use load::*;
pub(crate) use proxy::*;
pub(crate) use psql::*;
pub(crate) use schema::*;
pub(crate) use server::*;
use turnlog::{Error, HistoryLine, Query, StorageError, World};

/// Blocks, so an async test that calls it needs worker threads for its tasks.
#[track_caller]
pub(crate) fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < LONG, "it never came to pass");
        thread::sleep(Duration::from_millis(10));
    }
}

pub(crate) async fn assert_clean(world: &World) {
    assert_eq!(world.audit().await.unwrap().faults.iter().map(ToString::to_string).collect::<Vec<_>>(), [""; 0]);
}

/// Each line as JSON.
pub(crate) async fn history(world: &World) -> Vec<String> {
    let lines = world.query(Query::<HistoryLine>::all()).await.unwrap();
    lines.iter().map(|line| serde_json::to_string(line).unwrap()).collect()
}

pub(crate) async fn length(world: &World) -> u64 {
    world.head().await.unwrap().position().get()
}

#[track_caller]
pub(crate) fn storage_error<T>(result: Result<T, Error>) -> StorageError {
    match result.map(drop) {
        Err(Error::Storage(cause)) => cause,
        other => panic!("expected a storage error, got {other:?}"),
    }
}
