//! Requests as standards, browsers and game engines write them.

use serde_json::json;
use turnlog::World;

use crate::support::{Running, and, choose, column, create};

#[tokio::test]
async fn a_quoted_key_in_the_header_is_the_key_within_the_quotes() {
    let server = Running::new().await;
    let longest = "k".repeat(128);
    for (header, key) in [(r#""k""#, "k"), (r#""a\"b\\c""#, r#"a"b\c"#), (&format!("\"{longest}\""), &longest)] {
        let (keyed, command) = (server.host.with("idempotency-key", header), create(key));
        assert_eq!(keyed.submit(command.clone()).await.ok()["repeat"], json!(null));
        assert_eq!(server.last_entry().await["key"], key);
        assert_eq!(server.host.submit(and(command.clone(), "key", key)).await.ok()["repeat"], true);
        assert_eq!(keyed.submit(and(command, "key", key)).await.ok()["repeat"], true);
    }
    server.host.with("idempotency-key", r#""a"b""#).submit(create("odd")).await.ok();
    assert_eq!(server.last_entry().await["key"], r#""a"b""#);
}

#[tokio::test]
async fn a_key_that_is_stored_with_its_quotes_still_repeats() {
    let server = Running::new().await;
    let [attacker, _] = server.duel("d1").await;
    for (client, command) in [(&server.host, create("ann")), (&attacker, choose("d1", "attacker", "skill"))] {
        let with_quotes = and(command.clone(), "key", r#""k""#);
        client.submit(with_quotes.clone()).await.ok();
        let keyed = client.with("idempotency-key", r#""k""#);
        assert_eq!(keyed.submit(command).await.ok()["repeat"], true);
        assert_eq!(keyed.submit(with_quotes).await.ok()["repeat"], true);
    }
}

#[tokio::test]
async fn a_whole_number_may_be_printed_as_a_float() {
    let server = Running::new().await;
    for name in ["ann", "bob", "cy"] {
        server.host.submit(create(name)).await.ok();
    }
    assert_eq!(server.viewer.follow("?after=2.0").await.next().await.unwrap()["position"], 3);
    assert_eq!(server.viewer.with("last-event-id", "1.0").follow("").await.next().await.unwrap()["position"], 2);
    assert_eq!(column(&server.host.get("/v1/log?after=1.0&limit=1.0").await.ok(), "position"), json!([2]));
    let rows = server.host.get("/v1/tables/history?where.version=1.0&offset=2.0").await.ok();
    assert_eq!(column(&rows, "position"), json!([3]));
    server.host.get("/v1/streams/character/bob?at=2.0&secrets=True").await.ok();
    server.host.get("/v1/streams/character/bob?at=1.0").await.fails(404, "not_found");
    server.duel("d1").await;
    server.host.post("/v1/seats", json!({ "stream": "duel/d1", "seat": "attacker", "seconds": 60.0 })).await.ok();
    for unclear in ["log?after=1.5", "log?after=1.000", "events?after=1.000", "streams/character/bob?at=2.5"] {
        server.host.get(&format!("/v1/{unclear}")).await.fails(400, "invalid");
    }
}

#[tokio::test]
async fn an_empty_string_is_an_unset_one() {
    let server = Running::new().await;
    let unset = server.host.with("idempotency-key", "");
    for name in ["ann", "bob"] {
        unset.submit(and(and(create(name), "key", ""), "actor", "")).await.ok();
        let entry = server.last_entry().await;
        assert_eq!((&entry["key"], &entry["actor"]), (&json!(null), &json!("host")));
    }
    let heal = json!({ "type": "character.heal", "healer": "ann", "target": "", "amount": 5 });
    server.host.submit(heal).await.ok();
    assert_eq!(server.last_entry().await["command"]["target"], "ann");

    let log = server.host.get("/v1/log?after=&stream=&type=&actor=&limit=").await.ok();
    assert_eq!(column(&log, "position"), json!([1, 2, 3]));
    assert_eq!(server.host.get("/v1/tables/levels?where.name=").await.ok()["items"], json!([]));
    assert_eq!(server.host.post("/v1/jobs", json!({ "type": "audit", "head": "" })).await.status, 202);
}

#[tokio::test]
async fn an_origin_matches_as_a_browser_writes_it() {
    for (allowed, sent, matches) in [
        ("https://g.example:443", "https://g.example", true),
        ("HTTP://g.example:80/", "http://g.example", true),
        ("http://[0:0:0:0:0:0:0:1]:08060", "http://[::1]:8060", true),
        ("http://[::1]", "http://[::1]", true),
        ("http://g.example:443", "http://g.example", false),
        ("https://g.example:8443", "https://g.example", false),
    ] {
        let server = Running::on(World::in_memory().await.unwrap(), |server| server.allow_origin(allowed)).await;
        let answer = server.host.with("origin", sent).get("/v1/me").await;
        assert_eq!(answer.headers.contains_key("access-control-allow-origin"), matches, "{allowed}");
    }
}
