use serde_json::json;
use turnlog_server::{Server, Token};

use crate::support::{Running, and, choose, create};

#[tokio::test]
async fn two_seats_play_a_duel_to_its_end_without_the_host() {
    let server = Running::new().await;
    let [attacker, defender] = server.duel("d1").await;
    let play = json!({ "type": "duel.play", "duel": "d1" });

    while attacker.get("/v1/streams/duel/d1").await.ok()["state"] != "ended" {
        attacker.submit(choose("d1", "attacker", "attack")).await.ok();
        assert_eq!(server.last_entry().await["actor"], "seat:attacker@duel/d1");
        attacker.submit(play.clone()).await.fails(409, "decision_pending");
        defender.submit(choose("d1", "defender", "skill")).await.ok();
        defender.submit(json!({ "type": "duel.turn", "duel": "d1" })).await.ok();
        defender.submit(play.clone()).await;
    }
    assert_eq!(server.last_entry().await["actor"], "seat:defender@duel/d1");
}

#[tokio::test]
async fn a_seat_can_send_nothing_but_its_own_moves() {
    let server = Running::new().await;
    let [seat, _] = server.duel("d1").await;
    server.duel("d2").await;
    let (own, head) = (choose("d1", "attacker", "attack"), server.world.head().await.unwrap());

    for command in [
        choose("d1", "defender", "attack"),
        choose("d2", "attacker", "attack"),
        choose("none", "attacker", "attack"),
        json!({ "type": "duel.play", "duel": "d2" }),
        json!({ "type": "duel.play", "duel": "d1", "auto": true }),
        json!({ "TYPE": "Duel.Turn", "duel": "d1", "AUTO": true }),
        create("ann"),
        and(own.clone(), "actor", "host"),
        and(own.clone(), "meta", json!({ "note": "for ever" })),
        and(own.clone(), "expect", json!({ "duel/d2": 2 })),
        and(own.clone(), "expect", json!({ "duel/d1": 2, "duel/none": 0 })),
    ] {
        seat.submit(command).await.fails(403, "forbidden");
    }
    assert_eq!(server.world.head().await.unwrap(), head);
    seat.submit(and(own, "expect", json!({ "duel/d1": 2 }))).await.ok();
}

#[tokio::test]
async fn each_seat_has_keys_of_its_own() {
    let server = Running::new().await;
    let ([attacker, defender], [elsewhere, _]) = (server.duel("d1").await, server.duel("d2").await);
    let keyed = |command| and(command, "key", "move-1");

    attacker.submit(keyed(choose("d1", "attacker", "skill"))).await.ok();
    let stored = server.last_entry().await["key"].clone();
    assert_eq!(attacker.submit(keyed(choose("d1", "attacker", "skill"))).await.ok()["repeat"], true);
    let reused = attacker.submit(keyed(choose("d1", "attacker", "defend"))).await.fails(409, "key_reused");
    assert!(reused.contains("move-1"));

    assert_eq!(elsewhere.submit(keyed(choose("d2", "attacker", "skill"))).await.ok()["repeat"], json!(null));
    assert_eq!(server.host.submit(keyed(create("ann"))).await.ok()["repeat"], json!(null));
    server.host.submit(and(create("bob"), "key", stored.clone())).await.fails(400, "invalid");
    let borrowed = defender.submit(and(choose("d1", "defender", "skill"), "key", stored)).await.ok();
    assert_eq!(borrowed["repeat"], json!(null));
}

#[tokio::test]
async fn a_seat_works_with_the_longest_id_and_key() {
    let server = Running::new().await;
    let id = format!("a/\"%{}", "関".repeat(124));
    let [seat, _] = server.duel(&id).await;
    seat.submit(and(choose(&id, "attacker", "skill"), "key", "k".repeat(128))).await.ok();
}

#[tokio::test]
async fn a_seat_token_is_good_wherever_the_host_token_is_the_same() {
    let first = Running::new().await;
    first.duel("d1").await;
    let token = first.seat_token("duel/d1", "Attacker").await;
    let world = first.stop().await;

    let restarted = Running::on(world.clone(), |server| server).await;
    let me = restarted.bearing(&token).get("/v1/me").await.ok();
    assert_eq!(me["seat"], json!({ "stream": "duel/d1", "seat": "attacker" }));

    let rotated = Running::on(world.clone(), |_| Server::new(world, Token::random().unwrap())).await;
    rotated.bearing(&token).get("/v1/me").await.fails(401, "unauthorized");
}

#[tokio::test]
async fn an_altered_seat_token_is_no_token() {
    let server = Running::new().await;
    server.duel("d1").await;
    let (own, other) = (server.seat_token("duel/d1", "attacker").await, server.seat_token("duel/d1", "defender").await);
    let ((own_claim, signature), (other_claim, _)) = (own.rsplit_once('.').unwrap(), other.rsplit_once('.').unwrap());

    for altered in [format!("{other_claim}.{signature}"), format!("{own_claim}."), own[..own.len() - 3].to_owned()] {
        server.bearing(&altered).get("/v1/me").await.fails(401, "unauthorized");
    }
}

#[tokio::test]
async fn only_seats_that_exist_are_handed_out() {
    let server = Running::new().await;
    server.duel("d1").await;
    let ask = async |stream, seat| server.host.post("/v1/seats", json!({ "stream": stream, "seat": seat })).await;

    assert!(ask("duel/d1", "referee").await.fails(404, "not_found").contains("attacker, defender"));
    ask("duel/none", "attacker").await.fails(404, "not_found");
    ask("troop/shu-d1", "attacker").await.fails(400, "invalid");
    assert!(ask("duel/d1", "attacker").await.ok()["link"].as_str().unwrap().starts_with("/#token="));
}
