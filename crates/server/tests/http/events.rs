use serde_json::json;
use turnlog::{Location, World};

use crate::support::{Running, create};

#[tokio::test]
async fn stored_events_come_first_and_then_new_ones() {
    let server = Running::new().await;
    server.host.submit(create("ann")).await.ok();
    let (mut all, mut new) = (server.viewer.follow("").await, server.viewer.follow("?after=now").await);
    server.host.submit(create("bob")).await.ok();

    assert_eq!(all.next().await.unwrap()["stream"], "character/ann");
    assert_eq!(all.next().await.unwrap()["stream"], "character/bob");
    assert_eq!(new.next().await.unwrap()["stream"], "character/bob");
}

#[tokio::test]
async fn a_stream_resumes_exactly_after_any_event_of_any_entry() {
    let server = Running::new().await;
    server.duel("d1").await;
    assert!(server.finish_duel("d1").await["events"].as_array().unwrap().len() > 10);

    for (query, last) in [("?after=0", "troop.duel_left"), ("?after=0&stream=duel/d1", "duel.ended")] {
        let whole = server.viewer.follow(query).await.through(last).await;
        let mut last_id = "0".to_owned();
        for expected in whole {
            let mut events = server.viewer.with("last-event-id", &last_id).follow(query).await;
            assert_eq!(events.next().await.unwrap(), expected);
            last_id = events.last_id;
        }
    }
}

#[tokio::test]
async fn a_client_that_is_cut_off_before_its_first_event_misses_nothing() {
    let server = Running::new().await;
    server.host.submit(create("ann")).await.ok();
    let mut cut_off = server.viewer.follow("?after=now").await;
    assert_eq!(cut_off.block().await, Some(json!(null)));

    server.host.submit(create("bob")).await.ok();
    let mut resumed = server.viewer.with("last-event-id", &cut_off.last_id).follow("?after=now").await;
    assert_eq!(resumed.next().await.unwrap()["stream"], "character/bob");
}

#[tokio::test]
async fn a_seat_hears_of_its_own_stream_only() {
    let server = Running::new().await;
    let [seat, _] = server.duel("d1").await;
    server.duel("d2").await;
    server.finish_duel("d2").await;
    server.finish_duel("d1").await;

    assert!(seat.follow("").await.through("duel.ended").await.iter().all(|event| event["stream"] == "duel/d1"));
}

#[tokio::test]
async fn an_id_that_this_log_never_gave_is_an_error() {
    let server = Running::new().await;
    server.viewer.with("last-event-id", "7.1").get("/v1/events").await.fails(404, "not_found");
    server.viewer.with("last-event-id", "seven").get("/v1/events").await.fails(400, "invalid");
    server.viewer.get("/v1/events?stream=gmae/g1").await.fails(400, "invalid");
}

#[tokio::test]
async fn an_id_or_a_page_from_before_a_restore_is_refused_however_the_log_has_grown() {
    let world = World::in_memory().await.unwrap();
    let server = Running::on(world.clone(), |server| server).await;
    server.host.submit(create("ann")).await.ok();
    let backup = world.fork(1, Location::memory()).await.unwrap();
    let mut events = server.viewer.follow("").await;
    events.next().await.unwrap();
    let kept = events.last_id.clone();
    server.host.submit(create("bob")).await.ok();
    let lost = events.next().await.unwrap();
    let mut idle = server.viewer.follow("?after=now").await;
    idle.block().await.unwrap();
    assert!(events.last_id.starts_with("2.1.") && idle.last_id.starts_with("2.all."));
    let pages = ["/v1/log", "/v1/streams/character/ann/history"]
        .map(|path| format!("{path}?seen=2@{}", lost["time"].as_str().unwrap()));
    for page in &pages {
        server.host.get(page).await.ok();
    }

    let restored = Running::on(backup, |server| server).await;
    for name in ["cy", "di", "ed"] {
        for id in [&events.last_id, &idle.last_id] {
            let resumed = restored.viewer.with("last-event-id", id).begin("GET", "/v1/events", "").await;
            assert_eq!(resumed.status(), 404);
        }
        for page in &pages {
            assert!(restored.host.get(page).await.fails(404, "not_found").contains("gone back"));
        }
        restored.host.submit(create(name)).await.ok();
    }
    for (id, next) in [(kept.as_str(), "character/cy"), ("1.1", "character/cy"), ("2", "character/di")] {
        assert_eq!(restored.viewer.with("last-event-id", id).follow("").await.next().await.unwrap()["stream"], next);
    }
}

#[tokio::test]
async fn a_stream_ends_when_the_log_goes_back_under_it() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let world = World::builder().built_in().catch_up_every(None).open(&path).await.unwrap();
    let server = Running::on(world, |server| server).await;
    let mut events = server.viewer.follow("").await;
    server.host.submit(create("ann")).await.ok();
    events.next().await.unwrap();
    let mut late = server.viewer.follow("?after=1").await;

    let restore = "BEGIN; DROP TRIGGER events_refuse_delete; DROP TRIGGER entries_refuse_delete;
                   DELETE FROM events; DELETE FROM entries; COMMIT";
    rusqlite::Connection::open(&path).unwrap().execute_batch(restore).unwrap();
    for name in ["bob", "cy"] {
        server.host.submit(create(name)).await.ok();
    }
    assert_eq!(events.next().await, None);
    assert_eq!(late.next().await, None);
    for last_id in [events.last_id, late.last_id] {
        server.viewer.with("last-event-id", &last_id).get("/v1/events").await.fails(404, "not_found");
    }
}
