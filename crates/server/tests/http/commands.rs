use serde_json::json;
use tokio::task::JoinSet;
use turnlog::World;

use crate::support::{Running, and, create, eventually};

#[tokio::test]
async fn each_kind_of_result_has_its_status() {
    let server = Running::new().await;
    let host = &server.host;

    let accepted = host.submit(create("ann")).await.ok();
    assert_eq!((&accepted["status"], &accepted["position"]), (&json!("accepted"), &json!(1)));
    assert_eq!(accepted["events"][0]["stream"], "character/ann");

    let refused = host.submit(create("ann")).await;
    assert_eq!(refused.json["status"], "refused");
    refused.fails(409, "already_exists");
    host.submit(json!({ "type": "game.end_turn", "game": "none" })).await.fails(404, "not_found");
    host.submit(and(create("bob"), "expect", json!({ "character/ann": 7 }))).await.fails(409, "version_conflict");

    let invalid = host.submit(and(create("bob"), "levle", 3)).await;
    assert_eq!(invalid.json["status"], "invalid");
    assert!(invalid.fails(400, "invalid").contains("level"));
    for no_command in ["", "{", "7", &format!("{0}\n{0}", create("bob"))] {
        host.send("POST", "/v1/commands", no_command).await.fails(400, "invalid");
    }
    assert_eq!(server.world.head().await.unwrap().position().get(), 1);
}

#[tokio::test]
async fn a_key_works_alike_in_the_header_and_in_the_body() {
    let server = Running::new().await;
    let keyed = server.host.with("idempotency-key", "schlüssel-1");

    assert_eq!(keyed.submit(create("ann")).await.ok()["repeat"], json!(null));
    assert_eq!(keyed.submit(create("ann")).await.ok()["repeat"], true);
    assert_eq!(server.host.submit(and(create("ann"), "key", "schlüssel-1")).await.ok()["repeat"], true);
    assert_eq!(keyed.submit(and(create("ann"), "key", "schlüssel-1")).await.ok()["position"], 1);
    keyed.submit(create("bob")).await.fails(409, "key_reused");
}

#[tokio::test]
async fn keys_that_disagree_are_invalid() {
    let server = Running::new().await;
    let keyed = server.host.with("idempotency-key", "one");

    assert!(keyed.submit(and(create("ann"), "key", "two")).await.fails(400, "invalid").contains("disagree"));
    keyed.with("idempotency-key", "two").submit(create("ann")).await.fails(400, "invalid");
    server.host.with("idempotency-key", &"k".repeat(129)).submit(create("ann")).await.fails(400, "invalid");
    assert_eq!(server.world.head().await.unwrap().position().get(), 0);
}

#[tokio::test]
async fn the_host_is_the_actor_unless_it_names_another_that_is_no_seat() {
    let server = Running::new().await;
    server.host.submit(create("ann")).await.ok();
    assert_eq!(server.last_entry().await["actor"], "host");

    server.host.submit(and(create("bob"), "actor", "lobby")).await.ok();
    assert_eq!(server.last_entry().await["actor"], "lobby");

    server.host.submit(and(create("cy"), "actor", "seat:attacker@duel/d1")).await.fails(400, "invalid");
}

#[tokio::test]
async fn a_full_queue_answers_at_once_with_retry_after() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let builder = World::builder().built_in().queue_capacity(1).storage_timeout(crate::support::PATIENCE);
    let server = Running::on(builder.open(&path).await.unwrap(), |server| server).await;
    server.world.catch_up().await.unwrap();
    let other_program = rusqlite::Connection::open(&path).unwrap();
    other_program.execute_batch("BEGIN IMMEDIATE").unwrap();

    let mut requests = JoinSet::new();
    for number in 0..40 {
        let host = server.host.clone();
        requests.spawn(async move { host.submit(create(&format!("c{number}"))).await });
    }
    let first = eventually(requests.join_next()).await.unwrap().unwrap();
    assert_eq!(first.headers["retry-after"], "1");
    first.fails(503, "overloaded");

    drop(other_program);
    let accepted = requests.join_all().await.iter().filter(|answer| answer.status == 200).count();
    assert!(accepted > 0);
    assert_eq!(server.world.head().await.unwrap().position().get(), accepted as u64);
}
