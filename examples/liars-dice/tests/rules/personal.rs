use liars_dice::{
    player::Player,
    room::Room,
    tables::{Rating, Ratings},
};
use serde_json::json;
use turnlog::{Caller, History, HistoryLine, Id};

use crate::support::{account, bidding, gathered, player, raise};

#[test]
fn support_refunds_others_for_a_reason_that_is_forgotten_with_them() {
    let mut scenario = gathered(1, 2, 5);
    let refund = json!({ "type": "player.refund", "player": "p2", "coins": 20, "reason": "She fell ill" });
    let support = |id| Caller::staff(player(id), ["support".parse().unwrap()]);
    scenario.sent_by(player("p2")).when_json(&refund).then_refused("forbidden");
    scenario.sent_by(support("p2")).when_json(&refund).then_refused("own_account");
    let told =
        json!([{ "text": "Got 20 coins back from support: She fell ill", "data": { "reason": "She fell ill" } }]);
    scenario.sent_by(support("s1")).when_json(&refund).then_json(told);

    scenario.forget(&player("p2"));
    let history = scenario.project::<History>().query(HistoryLine::of(Id::<Player>::of_player(&player("p2"))));
    let history: Vec<_> = history.iter().map(HistoryLine::text).collect();
    assert_eq!(history, ["(erased) registered, with 1000 coins", "Got 20 coins back from support: (erased)"]);
    assert_eq!(account(&scenario, "p2"), (1020, 1200));
}

#[test]
fn a_forgotten_players_match_goes_on_without_the_name() {
    let mut scenario = bidding(2, 3, 5);
    scenario.forget(&player("p1"));
    raise(&mut scenario, "red", 1, 2).then_accepted();

    let seats = json!([{ "name": null, "bot": false }, { "name": "Player 2" }, { "name": null, "bot": true }]);
    scenario.then_shows::<Room>("r1", json!({ "seats": seats }));
    let ratings = scenario.project::<Ratings>().rows::<Rating>();
    assert_eq!([0, 1].map(|index| ratings[index].name.to_string()), ["(erased)", "Player 2"]);
}

#[test]
fn a_name_that_was_stored_as_plain_text_is_read_and_stays() {
    let mut scenario = gathered(1, 2, 5);
    scenario.given_stored::<Player>("old", "registered", 1, json!({ "name": "Plain", "coins": 50, "rating": 1200 }));
    scenario.given_json(json!({ "type": "room.join", "room": "r1", "player": "old" })).forget(&player("old"));
    scenario.then_shows::<Room>("r1", json!({ "seats": [{ "name": "Player 1" }, { "name": "Plain" }] }));
}
