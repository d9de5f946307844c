use std::time::Duration;

use liars_dice::room::{Room, RoomView};
use serde_json::json;

use crate::support::{action, bidding, dice_left, gathered, in_full, player, raise};

const SECOND: Duration = Duration::from_secs(1);

#[test]
fn a_seat_sees_its_own_dice_and_a_spectator_none() {
    let scenario = bidding(2, 3, 5);
    let seen = |view: RoomView| view.seats.iter().map(|seat| seat.dice.as_ref().map(Vec::len)).collect::<Vec<_>>();
    assert_eq!(seen(scenario.situation::<Room>("r1", "blue").view().unwrap()), [None, Some(5), None]);
    assert_eq!(seen(scenario.view::<Room>("r1")), [None; 3]);
}

#[test]
fn a_players_nonce_changes_everybodys_dice() {
    let reds_dice = |nonce| {
        let mut scenario = gathered(2, 2, 5);
        scenario.given_json(action("shake", "red"));
        scenario.given_json(json!({ "type": "room.shake", "room": "r1", "seat": "blue", "nonce": nonce }));
        in_full(&scenario).seats.remove(0).dice.unwrap()
    };
    assert_eq!(reds_dice("one"), reds_dice("one"));
    assert_ne!(reds_dice("one"), reds_dice("another"));
}

#[test]
fn a_bid_is_made_in_turn_and_rises_within_the_dice_in_play() {
    let mut scenario = bidding(2, 2, 5);
    scenario.when_json(action("call", "red")).then_refused("nothing_to_call");
    let late = serde_json::json!({ "type": "room.call", "room": "r1", "seat": "red", "round": 0 });
    scenario.when_json(late).then_refused("wrong_round");
    raise(&mut scenario, "blue", 2, 4).then_refused("not_your_turn");
    raise(scenario.sent_by(player("p2")), "red", 2, 4).then_refused("forbidden");
    raise(scenario.sent_by(player("p1")), "red", 2, 4).then_accepted();

    raise(&mut scenario, "blue", 2, 4).then_refused("bid_too_low");
    raise(&mut scenario, "blue", 1, 6).then_refused("bid_too_low");
    raise(&mut scenario, "blue", 11, 2).then_refused("bid_too_high");
    raise(&mut scenario, "blue", 3, 1).then_invalid("from 2 to 6");
    raise(&mut scenario, "blue", 2, 5).then_accepted();
    raise(&mut scenario, "red", 10, 2).then_accepted();
}

#[test]
fn whoever_was_wrong_loses_a_die_and_opens_the_next_round() {
    for (overbid, left, opener) in [(0, [5, 4, 5], "blue"), (1, [4, 5, 5], "red")] {
        let mut scenario = bidding(3, 3, 5);
        let dice: Vec<_> = in_full(&scenario).seats.into_iter().flat_map(|seat| seat.dice.unwrap()).collect();
        assert!(dice.contains(&1), "this roll shows nothing of wild ones");
        let found = dice.iter().filter(|die| [1, 4].contains(*die)).count() as u32;

        raise(&mut scenario, "red", found + overbid, 4).then_accepted();
        scenario.given_json(action("call", "blue"));
        assert_eq!(dice_left(&scenario), left);
        let next = json!({ "round": 2, "bids": [], "waiting_for": [opener], "showdown": { "found": found } });
        scenario.then_shows::<Room>("r1", next);
    }
}

#[test]
fn each_move_has_thirty_seconds_or_its_seat_forfeits() {
    let mut scenario = bidding(3, 3, 5);
    raise(scenario.keep_time(29 * SECOND), "red", 1, 2).then_accepted();
    assert_eq!(dice_left(scenario.keep_time(29 * SECOND)), [5, 5, 5]);
    assert_eq!(dice_left(scenario.keep_time(SECOND)), [5, 0, 5]);
    scenario.then_shows::<Room>("r1", json!({ "round": 2, "waiting_for": ["green"] }));
}

#[test]
fn the_match_begins_without_the_nonce_of_a_player_who_is_away() {
    let mut scenario = gathered(2, 2, 5);
    scenario.given_json(action("shake", "blue")).keep_time(30 * SECOND);
    scenario.then_shows::<Room>("r1", json!({ "phase": "bidding", "waiting_for": ["red"] }));
    scenario.when_json(action("shake", "red")).then_refused("dice");
}

#[test]
fn a_seat_may_give_up_out_of_turn_and_is_then_passed_over() {
    let mut scenario = bidding(3, 3, 5);
    scenario.sent_by(player("p2")).given_json(action("forfeit", "blue"));
    scenario.when_json(action("forfeit", "blue")).then_refused("not_playing");
    raise(&mut scenario, "green", 1, 2).then_accepted();
    raise(&mut scenario, "red", 1, 3).then_accepted();
    scenario.then_shows::<Room>("r1", json!({ "waiting_for": ["green"] }));
}
