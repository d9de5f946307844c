//! Servers that stop, restart and take over from each other.

use std::time::Duration;

use tokio::task::JoinHandle;
use turnlog::{Position, StorageErrorKind, SubmitError, World};

use crate::support::*;

/// Follows the log through every failure, and gives the positions that it saw, up to the entry by the actor `last`.
fn follow(world: &World) -> JoinHandle<Vec<Position>> {
    let (mut entries, mut seen) = (world.log().follow(), Vec::new());
    tokio::spawn(async move {
        loop {
            let Ok(entry) = entries.next().await.unwrap() else { continue };
            seen.push(entry.position());
            if entry.actor() == Some("last") {
                return seen;
            }
        }
    })
}

/// Runs two writers and a subscriber while `upset` has its way.
async fn survive(schema: &Schema, upset: impl FnOnce(&Load)) {
    let worlds = [schema.world().await, schema.world().await];
    set_the_scene(&worlds[0]).await;
    let (load, subscriber) = (Load::on(&worlds), follow(&worlds[1]));
    load.wait_for_more(100);
    upset(&load);
    load.wait_for_more(100);
    let told = load.finish().await;

    let last = worlds[0].submit(attack()).actor("last").await.unwrap().position();
    assert!(subscriber.await.unwrap().into_iter().map(Position::get).eq(1..=last.get()));
    assert_kept(&worlds[1], &told).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_server_that_is_killed_under_load_loses_and_doubles_nothing() {
    let server = Server::new();
    // The store must overrule this, or the last commits before each kill would be lost.
    server.start().set("synchronous_commit = off");
    let schema = Schema::at(server.url());
    let idle = builder().catch_up_every(None).open(schema.location()).await.unwrap();
    survive(&schema, |load| {
        for _ in 0..3 {
            server.kill();
            server.start();
            load.wait_for_more(50);
        }
    })
    .await;
    assert!(length(&idle).await > 0, "a connection that died in the pool is replaced unseen");

    let impatient = builder().storage_timeout(Duration::from_millis(300)).open(schema.location()).await.unwrap();
    server.kill();
    assert_eq!(storage_error(impatient.head().await).kind(), StorageErrorKind::Unavailable);
    let refused = impatient.submit(attack()).await;
    assert!(matches!(refused, Err(SubmitError::Storage(cause)) if cause.kind() == StorageErrorKind::Unavailable));
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn promoting_a_synchronous_standby_under_load_loses_and_doubles_nothing() {
    let primary = Server::new();
    let standby = primary.start().synchronous_standby();
    // The standby comes first, and must be passed over for as long as it is one.
    let both = primary.url().replace('@', &format!("@127.0.0.1:{},", standby.port));
    let schema = Schema::at(both);
    survive(&schema, |_| {
        primary.kill();
        standby.promote();
    })
    .await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn an_entry_is_not_acknowledged_before_the_standby_has_it() {
    let primary = Server::new();
    let standby = primary.start().synchronous_standby();
    let schema = Schema::at(primary.url());
    let world = builder().catch_up_every(None).open(schema.location()).await.unwrap();
    set_the_scene(&world).await;
    let waiting = "FROM pg_stat_activity WHERE wait_event = 'SyncRep'";

    // Either of these makes the commit visible on the primary alone.
    for (ending, key) in [("cancel", "first"), ("terminate", "second")] {
        standby.kill();
        let before = length(&world).await;
        let first = tokio::spawn(world.submit(attack()).key(key).into_future());
        wait_until(|| !primary.sql(&format!("SELECT pg_{ending}_backend(pid) {waiting}")).is_empty());
        wait_until(|| schema.sql("SELECT count(*) FROM entries") == [(before + 1).to_string()]);
        wait_until(|| first.is_finished() || !primary.sql(&format!("SELECT pid {waiting}")).is_empty());
        assert!(!first.is_finished());
        standby.start();
        assert_eq!(first.await.unwrap().unwrap().position().get(), before + 1);
    }

    standby.kill();
    let impatient = builder().catch_up_every(None).storage_timeout(Duration::from_millis(250));
    let unknown = impatient.open(schema.location()).await.unwrap().submit(attack()).key("third").await;
    assert!(matches!(unknown, Err(SubmitError::OutcomeUnknown(_))), "{unknown:?}");
    primary.kill();
    primary.start();
    assert_eq!(length(&world).await, SCENE + 3);
    let repeat = tokio::spawn(world.submit(attack()).key("third").into_future());
    wait_until(|| repeat.is_finished() || !primary.sql(&format!("SELECT pid {waiting}")).is_empty());
    assert!(!repeat.is_finished());
    standby.start();
    assert!(repeat.await.unwrap().unwrap().is_repeat());

    let reader = builder().open_read_only(schema.by_way_of(&standby.url())).await.unwrap();
    wait_until(|| {
        standby.sql(&format!(r#"SELECT count(*) FROM "{}".entries"#, schema.name)) == [(SCENE + 3).to_string()]
    });
    assert_eq!(reader.head().await.unwrap(), world.head().await.unwrap());
    assert_clean(&reader).await;
    let refused = impatient.open(reader.location()).await.unwrap().submit(attack()).await.unwrap_err();
    assert!(refused.to_string().contains("is on a standby"), "{refused}");
}
