//! What staff and operators are told, and no more.

use serde_json::json;

use crate::{dice, support::column};

#[tokio::test]
async fn the_catalog_tells_staff_only_what_their_roles_allow() {
    let server = dice::serve().await;
    let support = server.staff("s1", &["support"]).await.get("/v1/catalog").await.ok();
    let referee = server.staff("s2", &["referee"]).await.get("/v1/catalog").await.ok();
    let has = |catalog: &serde_json::Value, command| catalog["commands"].as_array().unwrap().contains(&json!(command));

    assert_eq!([&support["kinds"], &support["secret_kinds"]], [&json!(["dice"]), &json!([])]);
    assert_eq!([&referee["secret_kinds"], &referee["tables"]], [&json!(["dice"]), &json!([])]);
    assert_eq!([&support["may_forget"], &referee["may_forget"]], [true, false]);
    assert!(has(&support, "dice.void") && !has(&referee, "dice.void"));
    // `dice.open` has no schema to tell that its `players` are a list, so nothing is known of it.
    assert_eq!(referee["commands"], json!(["dice.open"]));
}

#[tokio::test]
async fn staff_list_a_players_matches_of_the_kinds_that_they_are_granted() {
    let server = dice::serve().await;
    for game in ["g1", "g2", "g3"] {
        server.host.submit(json!({ "type": "game.start", "game": game })).await.ok();
        server
            .host
            .submit(json!({ "type": "game.add_survivor", "game": game, "survivor": "A", "owner": "p1" }))
            .await
            .ok();
    }
    dice::open(&server, "m2", ["p1", "p2"]).await;
    server.host.submit(json!({ "type": "dice.void", "game": "m2" })).await.ok();
    let support = server.staff("s1", &["support"]).await;

    let first = support.get("/v1/matches?player=p1&limit=1").await.ok();
    let rest = format!("/v1/matches?player=p1&limit=1&after={}", first["next"].as_str().unwrap());
    let second = support.get(&rest).await.ok();
    assert_eq!([column(&first, "stream"), column(&second, "stream")], [json!(["dice/m1"]), json!(["dice/m2"])]);
    assert!(second["next"].is_null());
    assert_eq!(server.staff("s2", &["cook"]).await.get("/v1/matches?player=p1").await.status, 403);
}

#[tokio::test]
async fn a_search_of_states_finds_no_secret() {
    let server = dice::serve().await;
    let found = server.host.get("/v1/search/dice?text=NORTH").await.ok();
    assert_eq!([column(&found, "id"), column(&found, "text")], [json!(["m1"]), json!(["north"])]);
    assert_eq!(server.host.get("/v1/search/dice?text=die%20of").await.ok(), json!({ "items": [], "next": null }));
    assert_eq!(server.host.get("/v1/search/dice").await.status, 400);
}

#[tokio::test]
async fn the_host_is_told_what_is_played_and_what_is_due() {
    let server = dice::serve().await;
    server.duel("d1").await;

    let play = server.host.get("/v1/play?seconds=86400&limit=1").await.ok();
    assert_eq!([&play["live_matches"], &play["latest"][0]["stream"]], [&json!(2), &json!("duel/d1")]);
    assert_eq!(column(&server.host.get("/v1/timers").await.ok(), "stream"), json!(["duel/d1"]));
}
