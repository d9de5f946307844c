use std::time::Duration;

use liars_dice::{
    room::Room,
    tables::{Listing, Lobby},
};
use serde_json::{Value, json};

use crate::support::{account, action, gathered, player};

fn join(player: &str) -> Value {
    json!({ "type": "room.join", "room": "r1", "player": player })
}

#[test]
fn a_player_registers_once_and_only_for_themselves() {
    let register = |id| json!({ "type": "player.register", "player": id, "name": "Newcomer" });
    let mut scenario = gathered(1, 2, 5);
    scenario.sent_by(player("p7")).when_json(register("p8")).then_refused("forbidden");
    scenario.sent_by(player("p7")).when_json(register("p7")).then_accepted();
    scenario.sent_by(player("p7")).when_json(register("p7")).then_refused("already_exists");
    assert_eq!(account(&scenario, "p7"), (1000, 1200));
}

#[test]
fn a_seat_is_paid_from_ones_own_wallet_once() {
    let mut scenario = gathered(1, 3, 5);
    scenario.sent_by(player("p3")).when_json(join("p2")).then_refused("forbidden");
    scenario.sent_by(player("p2")).when_json(join("p2")).then_types(&["room.joined", "player.fee_paid"]);
    scenario.sent_by(player("p2")).when_json(join("p2")).then_refused("already_seated");
    assert_eq!(account(&scenario, "p2").0, 950);
}

#[test]
fn an_empty_wallet_buys_no_seat() {
    let open = |room| json!({ "type": "room.open", "room": room, "player": "p2", "size": 2, "dice": 5 });
    let mut scenario = gathered(1, 2, 5);
    for room in 0..20 {
        scenario.given_json(open(room));
    }
    scenario.when_json(open(20)).then_refused("too_few_coins");
    scenario.when_json(join("p2")).then_refused("too_few_coins");
}

#[test]
fn the_last_seat_starts_the_match() {
    let mut scenario = gathered(2, 2, 5);
    scenario.then_shows::<Room>("r1", json!({ "phase": "shaking", "pot": 100, "waiting_for": ["red", "blue"] }));
    scenario.when_json(join("p3")).then_refused("not_gathering");
    scenario.when_json(action("leave", "red")).then_refused("not_gathering");
}

#[test]
fn a_seat_may_start_with_bots_which_add_no_nonce() {
    let (mut scenario, start) = (gathered(1, 3, 5), json!({ "type": "room.start", "room": "r1" }));
    scenario.sent_by(player("p2")).when_json(&start).then_refused("forbidden");
    scenario.sent_by(player("p1")).when_json(&start).then_accepted();
    let seats = json!([{ "name": "Player 1" }, { "seat": "blue", "name": null }, { "seat": "green", "name": null }]);
    scenario.then_shows::<Room>("r1", json!({ "seats": seats, "pot": 150, "waiting_for": ["red"] }));
}

#[test]
fn leaving_pays_the_fee_back_and_frees_the_seat() {
    let mut scenario = gathered(2, 3, 5);
    scenario.sent_by(player("p2")).when_json(action("leave", "red")).then_refused("forbidden");
    scenario.sent_by(player("p1")).given_json(action("leave", "red")).given_json(join("p3"));
    assert_eq!(account(&scenario, "p1").0, 1000);
    scenario.then_shows::<Room>("r1", json!({ "seats": [{ "seat": "blue" }, { "seat": "red", "name": "Player 3" }] }));
    scenario.project::<Lobby>().then_rows::<Listing>(json!([{ "room": "r1", "players": 2, "started": false }]));

    scenario.given_json(action("leave", "red")).given_json(action("leave", "blue"));
    scenario.then_shows::<Room>("r1", json!({ "phase": "cancelled" }));
    scenario.project::<Lobby>().then_rows::<Listing>(json!([]));
}

#[test]
fn a_room_that_never_starts_closes_after_five_minutes() {
    let mut scenario = gathered(2, 3, 5);
    scenario.keep_time(Duration::from_secs(299)).then_shows::<Room>("r1", json!({ "phase": "gathering" }));
    scenario.keep_time(Duration::from_secs(1)).then_shows::<Room>("r1", json!({ "phase": "cancelled" }));
    assert_eq!([account(&scenario, "p1"), account(&scenario, "p2")], [(1000, 1200); 2]);
}
