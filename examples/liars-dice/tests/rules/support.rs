use liars_dice::{
    player::Player,
    room::{Room, RoomView},
    rules::LiarsDice,
};
use serde_json::{Value, json};
use turnlog::{PlayerId, Viewer};
use turnlog_testkit::{Outcome, Scenario};

pub fn player(id: &str) -> PlayerId {
    id.parse().unwrap()
}

/// The players p1 to p6 have accounts, and the first `people` of them sit in the room r1, as red, blue, green and so on.
pub fn gathered(people: u32, size: u32, dice: u32) -> Scenario {
    let mut scenario = Scenario::new::<LiarsDice>();
    for number in 1..=6 {
        let (player, name) = (format!("p{number}"), format!("Player {number}"));
        scenario.given_json(json!({ "type": "player.register", "player": player, "name": name }));
    }
    scenario.given_json(json!({ "type": "room.open", "room": "r1", "player": "p1", "size": size, "dice": dice }));
    for number in 2..=people {
        scenario.given_json(json!({ "type": "room.join", "room": "r1", "player": format!("p{number}") }));
    }
    scenario
}

/// Like [`gathered`], and on to the first round, with red to bid.
pub fn bidding(people: u32, size: u32, dice: u32) -> Scenario {
    let mut scenario = gathered(people, size, dice);
    if people < size {
        scenario.given_json(json!({ "type": "room.start", "room": "r1" }));
    }
    for seat in scenario.view::<Room>("r1").waiting_for {
        scenario.given_json(action("shake", seat.as_str()));
    }
    scenario
}

pub fn action(verb: &str, seat: &str) -> Value {
    json!({ "type": format!("room.{verb}"), "room": "r1", "seat": seat })
}

pub fn raise<'a>(scenario: &'a mut Scenario, seat: &str, count: u32, face: u32) -> Outcome<'a> {
    let bid = json!({ "count": count, "face": face });
    scenario.when_json(json!({ "type": "room.raise", "room": "r1", "seat": seat, "bid": bid }))
}

pub fn in_full(scenario: &Scenario) -> RoomView {
    scenario.view_as::<Room>("r1", &Viewer::Operator)
}

pub fn dice_left(scenario: &Scenario) -> Vec<u32> {
    in_full(scenario).seats.iter().map(|seat| seat.dice_left).collect()
}

/// The coins and the rating.
pub fn account(scenario: &Scenario, player: &str) -> (u32, i32) {
    let account = scenario.view::<Player>(player);
    (account.coins, account.rating)
}
