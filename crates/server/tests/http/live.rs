//! A player's matches, legal moves, live views and dry runs.

use serde_json::{Value, json};

use crate::{
    client::{Client, Events},
    dice,
    support::{Running, and, choose, column},
};

/// A duel in which `p1` attacks and `p2` defends, and both have to choose.
async fn duel(server: &Running, id: &str) {
    let [attacker, defender] = ["p1", "p2"].map(|owner| format!("{owner}-{id}"));
    for (troop, owner) in [(&attacker, "p1"), (&defender, "p2")] {
        let general = json!({ "name": owner, "strength": 80, "intelligence": 60, "command": 70 });
        let muster =
            json!({ "type": "troop.muster", "troop": troop, "force": owner, "general": general, "owner": owner });
        server.host.submit(muster).await.ok();
    }
    let start = json!({
        "type": "duel.start", "duel": id, "attacker": attacker, "defender": defender,
        "decision_seconds": 3600, "tuning": { "decide_first": true },
    });
    server.host.submit(start).await.ok();
}

async fn until(events: &mut Events, holds: impl Fn(&Value) -> bool) -> Value {
    loop {
        let view = events.next().await.unwrap();
        if holds(&view) {
            return view;
        }
    }
}

#[tokio::test]
async fn a_player_plays_from_their_live_views_to_the_end() {
    let server = Running::new().await;
    duel(&server, "d1").await;
    let (attacker, defender) = (server.player("p1").await, server.player("p2").await);
    let (mut attackers, mut defenders) =
        (attacker.open_stream("/v1/live").await, defender.open_stream("/v1/live").await);

    let present = attackers.next().await.unwrap();
    assert_eq!(present, attacker.get("/v1/streams/duel/d1/moves").await.ok());
    assert_eq!((&present["seat"], &present["waiting_for"]), (&json!("attacker"), &json!(["attacker", "defender"])));
    attacker.submit(present["moves"][0].clone()).await.ok();
    let after = until(&mut defenders, |view| view["version"] != present["version"]).await;
    assert_eq!(after, server.host.get("/v1/streams/duel/d1/moves?seat=defender").await.ok());
    assert_eq!(after["waiting_for"], json!(["defender"]));

    duel(&server, "d2").await;
    until(&mut attackers, |view| view["stream"] == "duel/d2").await;
    server.finish_duel("d1").await;
    let last = until(&mut attackers, |view| !view["outcome"].is_null()).await;
    assert_eq!((&last["stream"], &last["moves"]), (&json!("duel/d1"), &json!([])));

    server.host.post("/v1/revocations", json!({ "player": "p1" })).await.ok();
    assert_eq!(attackers.next().await, None);
}

#[tokio::test]
async fn each_kind_of_token_follows_what_it_may_see() {
    let server = Running::new().await;
    duel(&server, "d1").await;
    duel(&server, "d2").await;
    let seat = server.bearing(&server.seat_token("duel/d1", "defender").await);
    let view = seat.open_stream("/v1/live").await.next().await.unwrap();
    assert_eq!(view, seat.get("/v1/streams/duel/d1/moves").await.ok());
    assert_eq!(view["seat"], "defender");
    seat.get("/v1/live?watch=duel/d2").await.fails(403, "forbidden");

    let outsider = server.player("p3").await;
    for onlooker in [&outsider, &server.viewer, &server.host] {
        let mut views = onlooker.open_stream("/v1/live?watch=duel/d1&watch=duel/d2").await;
        for id in ["d1", "d2"] {
            let view = views.next().await.unwrap();
            assert_eq!(view, server.viewer.get(&format!("/v1/streams/duel/{id}/moves")).await.ok());
            assert_eq!((&view["seat"], &view["moves"]), (&json!(null), &json!([])));
        }
        onlooker.get("/v1/live?watch=duel/none").await.fails(404, "not_found");
    }
    outsider.get("/v1/live?watch=troop/p1-d1").await.fails(404, "not_found");
    outsider.get("/v1/live?watch=d1").await.fails(400, "invalid");
    assert!(
        outsider.get(&format!("/v1/live?{}", "watch=duel/d1&".repeat(65))).await.fails(400, "invalid").contains("64")
    );
}

#[tokio::test]
async fn nobody_looks_on_where_the_game_allows_no_spectators() {
    let server = dice::serve().await;
    let outsider = server.player("p3").await;
    let answer = async |id: &str| {
        outsider.get(&format!("/v1/live?watch=dice/{id}")).await.fails(404, "not_found").replace(id, "ID")
    };
    assert_eq!(answer("m1").await, answer("m2").await);
    outsider.get("/v1/streams/dice/m1/moves").await.fails(403, "forbidden");
}

#[tokio::test]
async fn only_the_host_asks_for_anothers_moves_or_for_past_ones() {
    let server = Running::new().await;
    duel(&server, "d1").await;
    let (attacker, position) = (server.player("p1").await, server.world.head().await.unwrap().position());
    let before = attacker.get("/v1/streams/duel/d1/moves").await.ok();
    server.finish_duel("d1").await;

    let past = format!("/v1/streams/duel/d1/moves?seat=attacker&at={position}");
    assert_eq!(server.host.get(&past).await.ok(), before);
    attacker.get(&past).await.fails(403, "forbidden");
    attacker.get("/v1/streams/duel/d1/moves?seat=defender").await.fails(403, "forbidden");
    server.host.get("/v1/streams/duel/d1/moves?seat=judge").await.fails(400, "invalid");
    server.host.get("/v1/streams/troop/p1-d1/moves").await.fails(400, "invalid");
}

#[tokio::test]
async fn a_player_lists_their_own_matches_with_the_running_ones_first() {
    let server = Running::new().await;
    duel(&server, "d1").await;
    duel(&server, "d2").await;
    let ended = server.finish_duel("d1").await["position"].clone();
    let defender = server.player("p2").await;

    let first = defender.get("/v1/matches?limit=1").await.ok();
    assert_eq!(first["items"], json!([{ "stream": "duel/d2", "seat": "defender", "over": false, "position": null }]));
    let second = defender.get(&format!("/v1/matches?limit=1&after={}", first["next"].as_str().unwrap())).await.ok();
    let item = json!({ "stream": "duel/d1", "seat": "defender", "over": true, "position": ended });
    assert_eq!(second, json!({ "items": [item], "next": null }));

    assert_eq!(column(&server.host.get("/v1/matches?player=p1").await.ok(), "seat"), json!(["attacker", "attacker"]));
    assert_eq!(server.player("p3").await.get("/v1/matches").await.ok(), json!({ "items": [], "next": null }));
    defender.get("/v1/matches?player=p1").await.fails(403, "forbidden");
    defender.get("/v1/matches?after=d1").await.fails(400, "invalid");
    server.host.get("/v1/matches").await.fails(400, "invalid");
}

#[tokio::test]
async fn a_dry_run_stores_nothing_and_is_open_to_others_only_where_the_rules_say() {
    let server = Running::new().await;
    duel(&server, "d1").await;
    let head = server.world.head().await.unwrap();
    let (player, seat) = (server.player("p1").await, server.bearing(&server.seat_token("duel/d1", "attacker").await));
    let attempt = async |client: &Client, command| client.post("/v1/commands?dry_run=true", command).await;

    for client in [&player, &seat] {
        let choice = choose("d1", "attacker", "attack");
        assert_eq!(attempt(client, choice.clone()).await.ok(), json!({ "status": "would_accept" }));
        let stale = attempt(client, and(choice, "turn", 7)).await;
        assert_eq!((&stale.json["details"]["duel"], &stale.json["details"]["given"]), (&json!("d1"), &json!(7)));
        stale.fails(409, "stale_turn");
        attempt(client, choose("d1", "defender", "attack")).await.fails(403, "forbidden");
        attempt(client, json!({ "type": "duel.turn", "duel": "d1" })).await.fails(403, "forbidden");
    }
    let to_the_end = json!({ "type": "duel.play", "duel": "d1", "auto": true });
    assert_eq!(attempt(&server.host, to_the_end.clone()).await.ok(), json!({ "status": "would_accept" }));
    server.host.post("/v1/commands?dry_run=perhaps", to_the_end).await.fails(400, "invalid");
    assert_eq!(server.world.head().await.unwrap(), head);
}

#[tokio::test]
async fn a_seats_stream_ends_once_its_match_began_with_another_entry() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("world.db");
    let server = Running::on(turnlog::World::open(&path).await.unwrap(), |server| server).await;
    duel(&server, "d1").await;
    server.host.submit(crate::support::create("Ann")).await.ok();
    let mut views = server.bearing(&server.seat_token("duel/d1", "defender").await).open_stream("/v1/live").await;
    views.next().await.unwrap();

    let another_start = "DROP TRIGGER entries_refuse_update;
        UPDATE entries SET hash = (SELECT hash FROM entries WHERE position = 1) WHERE position >= 3";
    rusqlite::Connection::open(&path).unwrap().execute_batch(another_start).unwrap();
    server.host.submit(choose("d1", "attacker", "attack")).await.ok();
    assert_eq!(views.next().await, None);
}
