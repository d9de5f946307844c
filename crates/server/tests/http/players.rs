//! What players and staff may do.

use serde_json::{Value, json};
use turnlog_server::{Seats, Server, Staff, Token};

use crate::{
    cards::Round,
    dice::{self, Game, Void},
    support::{Running, and, choose, create},
};

fn call(game: &str, seat: &str) -> Value {
    json!({ "type": "dice.call", "game": game, "seat": seat })
}

fn streams_in(result: &Value) -> Vec<&str> {
    result["events"].as_array().unwrap().iter().map(|event| event["stream"].as_str().unwrap()).collect()
}

#[tokio::test]
async fn a_player_reads_their_match_as_their_seat_sees_it() {
    let server = dice::serve().await;
    let south = server.player("p2").await;

    assert_eq!(south.get("/v1/streams/dice/m1").await.ok()["dice"], json!([["south", "die of p2"]]));
    let mut events = south.follow("?stream=dice/m1").await;
    assert_eq!(events.through("dice.sat").await[1]["data"]["die"], json!(null));
    assert_eq!(events.next().await.unwrap()["data"]["die"], "die of p2");
    assert_eq!(south.get("/v1/me").await.ok()["player"], "p2");
}

#[tokio::test]
async fn a_player_with_two_seats_names_one() {
    let server = dice::serve().await;
    dice::open(&server, "alone", ["p1", "p1"]).await;
    let player = server.player("p1").await;

    assert_eq!(player.get("/v1/streams/dice/alone").await.ok()["dice"][0][0], "north");
    assert_eq!(player.get("/v1/streams/dice/alone?seat=south").await.ok()["dice"][0][0], "south");
    player.get("/v1/streams/dice/m1?seat=south").await.fails(403, "forbidden");
}

#[tokio::test]
async fn anothers_match_answers_exactly_as_one_that_does_not_exist() {
    let server = dice::serve().await;
    let outsider = server.player("p3").await;
    let register = json!({ "type": "dice.register", "purse": "p3" });

    let answers = async |game: &str| {
        let expecting = |version| and(register.clone(), "expect", json!({ format!("dice/{game}"): version }));
        let answers = [
            outsider.get(&format!("/v1/streams/dice/{game}")).await,
            outsider.get(&format!("/v1/streams/dice/{game}?at=999")).await,
            outsider.get(&format!("/v1/streams/dice/{game}/history")).await,
            outsider.get(&format!("/v1/events?stream=dice/{game}")).await,
            outsider.submit(call(game, "north")).await,
            outsider.submit(call(game, "nowhere")).await,
            outsider.submit(expecting(0)).await,
            outsider.submit(expecting(3)).await,
        ];
        answers.map(|answer| answer.fails(403, "forbidden").replace(game, "ID"))
    };
    assert_eq!(answers("m1").await, answers("m2").await);
}

#[tokio::test]
async fn a_player_sends_only_what_the_rules_grant() {
    let server = dice::serve().await;
    let (north, head) = (server.player("p1").await, server.world.head().await.unwrap());

    for command in [
        call("m1", "south"),
        create("ann"),
        json!({ "type": "dice.void", "game": "m1" }),
        json!({ "type": "dice.register", "purse": "p3" }),
        json!({ "type": "_tokens.revoke", "player": "p2" }),
        json!({ "type": "_bots.seat", "stream": "dice/m1", "seat": "south", "bot": "random" }),
        and(call("m1", "north"), "actor", "host"),
        and(call("m1", "north"), "meta", json!({ "note": "for ever" })),
        and(call("m1", "north"), "expect", json!({ "purse/p2": 1 })),
    ] {
        north.submit(command).await.fails(403, "forbidden");
    }
    assert_eq!(server.world.head().await.unwrap(), head);

    north.submit(and(call("m1", "north"), "expect", json!({ "dice/m1": 3 }))).await.ok();
    assert_eq!(server.last_entry().await["caller"], json!({ "stream": "dice/m1", "seat": "north", "player": "p1" }));
    assert!(server.world.audit().await.unwrap().is_clean());
}

#[tokio::test]
async fn a_result_and_its_repeat_hold_only_what_the_caller_may_read() {
    let server = dice::serve().await;
    let (north, keyed) = (server.player("p1").await, and(call("m1", "north"), "key", "k1"));

    assert_eq!(streams_in(&north.submit(keyed.clone()).await.ok()), ["dice/m1", "purse/p1"]);
    assert_eq!(streams_in(&north.submit(keyed).await.ok()), ["dice/m1", "purse/p1"]);
    let seat = server.bearing(&server.seat_token("dice/m1", "south").await);
    assert_eq!(streams_in(&seat.submit(call("m1", "south")).await.ok()), ["dice/m1"]);
    assert_eq!(server.last_entry().await["caller"], json!({ "stream": "dice/m1", "seat": "south" }));
    assert_eq!(streams_in(&server.host.submit(call("m1", "south")).await.ok()).len(), 3);
}

#[tokio::test]
async fn a_duels_seat_gets_the_troops_events_with_its_last_turn() {
    let server = Running::new().await;
    let (seats, mut last) = (server.duel("d1").await, Value::Null);
    while seats[0].get("/v1/streams/duel/d1").await.ok()["state"] != "ended" {
        for (seat, side) in seats.iter().zip(["attacker", "defender"]) {
            seat.submit(choose("d1", side, "attack")).await.ok();
        }
        last = seats[0].submit(json!({ "type": "duel.play", "duel": "d1" })).await.ok();
    }
    assert!(streams_in(&last).contains(&"troop/wei-d1"));
    assert_eq!(server.last_entry().await["caller"], json!({ "stream": "duel/d1", "seat": "attacker" }));
}

#[tokio::test]
async fn each_player_has_keys_of_their_own() {
    let server = dice::serve().await;
    let [north, south] = [server.player("p1").await, server.player("p2").await];
    north.submit(and(call("m1", "north"), "key", "k1")).await.ok();
    let stored = server.last_entry().await["key"].clone();

    for key in [json!("k1"), stored] {
        assert_eq!(south.submit(and(call("m1", "south"), "key", key)).await.ok()["repeat"], json!(null));
    }
    assert!(north.submit(and(call("m2", "north"), "key", "k1")).await.fails(409, "key_reused").contains("\"k1\""));
}

#[tokio::test]
async fn a_player_who_loses_a_seat_hears_nothing_more_of_it() {
    let server = dice::serve().await;
    let mut events = server.player("p1").await.follow("?stream=dice/m1").await;
    events.through("dice.sat").await;
    events.through("dice.sat").await;

    server.host.submit(json!({ "type": "dice.replace", "game": "m1", "player": "p3" })).await.ok();
    assert_eq!(events.next().await, None);
}

#[tokio::test]
async fn support_voids_a_match_without_seeing_its_dice_and_the_log_says_who_did() {
    let server = dice::serve().await;
    let support = server.staff("s1", &["cook", "support"]).await;

    assert_eq!(support.get("/v1/streams/dice/m1").await.ok()["dice"], json!([]));
    assert!(!json!(support.follow("?stream=dice/m1").await.through("dice.sat").await).to_string().contains("die of"));
    let voided = support.submit(json!({ "type": "dice.void", "game": "m1" })).await.ok();
    assert_eq!(streams_in(&voided), ["dice/m1"]);
    assert_eq!(server.last_entry().await["caller"], json!({ "player": "s1", "roles": ["support"] }));
    assert!(server.world.audit().await.unwrap().is_clean());
}

#[tokio::test]
async fn staff_who_are_granted_secrets_get_them_when_they_ask() {
    let server = dice::serve().await;
    let referee = server.staff("s1", &["referee"]).await;

    assert_eq!(referee.get("/v1/streams/dice/m1").await.ok()["dice"], json!([]));
    assert_eq!(referee.get("/v1/streams/dice/m1?secrets=true").await.ok()["dice"][1][1], "die of p2");
    referee.submit(json!({ "type": "dice.void", "game": "m1" })).await.fails(403, "forbidden");
}

#[tokio::test]
async fn a_grant_that_could_never_apply_is_refused() {
    let world = dice::worlds().in_memory().await.unwrap();
    for (staff, cause) in [(Staff::role("support").reads::<Round>(), "`round`"), (Staff::role(" support"), "no role")] {
        let bound = Server::new(world.clone(), Token::random().unwrap()).staff(staff).bind("127.0.0.1:0").await;
        assert!(bound.unwrap_err().to_string().contains(cause));
    }
}

#[tokio::test]
async fn seats_that_a_program_lists_itself_replace_those_of_the_match() {
    let seats = Seats::<Game>::new(|_| vec!["north".parse().unwrap()]).may::<Void>(|_, _, _| true);
    let server = Running::on(dice::worlds().in_memory().await.unwrap(), |server| server.seats(seats)).await;
    dice::set_up(&server).await;
    let seat = server.bearing(&server.seat_token("dice/m1", "north").await);

    server.host.post("/v1/seats", json!({ "stream": "dice/m1", "seat": "south" })).await.fails(404, "not_found");
    seat.submit(call("m1", "north")).await.fails(403, "forbidden");
    let voided = seat.submit(json!({ "type": "dice.void", "game": "m1" })).await.ok();
    assert_eq!(streams_in(&voided), ["dice/m1", "purse/p1", "purse/p2"]);
    assert_eq!(server.last_entry().await.get("caller"), None);
}

#[tokio::test]
async fn a_seat_token_says_whether_a_computer_plays_the_seat() {
    let server = dice::serve().await;
    server
        .host
        .submit(json!({ "type": "_bots.seat", "stream": "dice/m1", "seat": "south", "bot": "absent" }))
        .await
        .ok();
    for (seat, is_computer) in [("north", false), ("south", true)] {
        let issued = server.host.post("/v1/seats", json!({ "stream": "dice/m1", "seat": seat })).await.ok();
        assert_eq!(issued["computer"], is_computer);
    }
}
