use serde_json::{Value, json};
use turnlog::World;

use crate::{
    client::Client,
    routes::ROUTES,
    support::{Running, SEED, and, choose, column, create, tamper},
};

const NONCE: &str = "planted-nonce";

/// No general in these tests has it as a default, so the word occurs nowhere else.
const DECISION: &str = "\"skill\"";

/// A seat's legal moves name every decision. They are checked apart, for not changing with the other's choice.
fn without_moves(situation: Value) -> String {
    and(situation, "moves", Value::Null).to_string()
}

/// All that `caller` can read, or is told on trying, while the last event is a sealed decision.
async fn everything_told_to(caller: &Client) -> String {
    let mut told = json!(caller.follow("").await.through("duel.decision_sealed").await).to_string();
    for &(_, method, path, url) in ROUTES {
        // The OpenAPI document lists every decision, and is made before the first request.
        if method == "GET" && !["/v1/events", "/v1/live", "/openapi.json"].contains(&path) {
            let answer = caller.get(url).await;
            told += &if path.ends_with("/moves") { without_moves(answer.json) } else { answer.text };
        }
    }
    told += &without_moves(caller.open_stream("/v1/live?watch=duel/d1").await.next().await.unwrap());
    told += &caller.submit(choose("d1", "attacker", "defend")).await.text;
    told + &caller.submit(json!({ "type": "duel.play", "duel": "d1" })).await.text
}

#[tokio::test]
async fn no_viewer_or_player_learns_a_secret_or_a_hash_before_the_reveal() {
    let server = Running::new().await;
    let [attacker, defender] = server.duel("d1").await;
    let moves = async |seat: &Client| seat.get("/v1/streams/duel/d1/moves").await.ok()["moves"].clone();
    let before = moves(&defender).await;
    let sealed = attacker.submit(and(choose("d1", "attacker", "skill"), "nonce", NONCE)).await.text;
    assert_eq!((moves(&attacker).await, moves(&defender).await), (json!([]), before));
    let hashes = column(&server.host.get("/v1/log").await.ok(), "hash");
    let hashes = hashes.as_array().unwrap().iter().map(|hash| hash.as_str().unwrap());
    let secrets: Vec<_> = [SEED, NONCE, DECISION].into_iter().chain(hashes).collect();

    let to_the_host = everything_told_to(&server.host).await;
    assert!(secrets.iter().all(|secret| to_the_host.contains(secret)), "the search would miss a leak");
    for caller in [&server.viewer, &defender, &attacker] {
        let told = everything_told_to(caller).await + &sealed;
        assert_eq!(secrets.iter().find(|secret| told.contains(**secret)), None);
    }

    server.finish_duel("d1").await;
    let afterwards = defender.get("/v1/streams/duel/d1/history").await.text;
    assert!([SEED, NONCE, DECISION].iter().all(|secret| afterwards.contains(secret)));
}

#[tokio::test]
async fn the_host_gets_secrets_in_events_only_by_asking() {
    let server = Running::new().await;
    server.duel("d1").await;
    let seed = async |query| server.host.follow(query).await.next().await.unwrap()["data"]["seed"].clone();

    assert_eq!(seed("?stream=duel/d1").await, json!(null));
    assert_eq!(seed("?stream=duel/d1&secrets=true").await, SEED);
}

#[tokio::test]
async fn a_damaged_event_is_explained_to_the_host_alone_and_ends_no_stream() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let server = Running::on(World::open(&path).await.unwrap(), |server| server).await;
    server.host.submit(create("ann")).await.ok();
    server.host.submit(create("bob")).await.ok();
    tamper(&path, "data = '{\"marker' WHERE position = 1");

    assert!(server.host.get("/v1/streams/character/ann").await.fails(500, "unreadable").contains("position 1"));
    assert!(!server.viewer.get("/v1/streams/character/ann").await.fails(500, "unreadable").contains("position 1"));
    assert!(server.host.get("/v1/log").await.ok()["items"][0]["entry"].as_str().unwrap().contains("marker"));

    let mut events = server.viewer.follow("").await;
    assert_eq!(events.next().await.unwrap()["data"], json!(null));
    assert_eq!(events.next().await.unwrap()["stream"], "character/bob");
}
