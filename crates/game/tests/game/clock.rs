//! The turn clock.

use std::time::Duration;

use serde_json::json;

use crate::play::Play;

const MINUTE: Duration = Duration::from_secs(60);

/// Ann joined in turn 1, and nothing has happened since.
fn on_turn(turn: u64) -> Play {
    let play = Play::before_start().given("start", json!({"turn_seconds": 60})).given("add_survivor", json!({}));
    (1..turn).fold(play, |play, _| play.given("end_turn", json!({})))
}

#[test]
fn it_counts_from_the_start_of_each_turn() {
    let mut play = on_turn(1);
    let first = play.0.now().plus(MINUTE);
    play.0.wait(MINUTE / 2);
    play.yields("act", json!({"action": "move"}), "action_taken").then_game(json!({"deadline": first}));
    play.yields("end_turn", json!({}), "turn_ended").then_game(json!({"deadline": first.plus(MINUTE / 2)}));
}

#[test]
fn it_rests_after_ten_quiet_turns_in_a_row() {
    assert!(on_turn(11).view().deadline.is_some());
    assert_eq!(on_turn(12).view().deadline, None);
    assert_eq!(on_turn(13).view().deadline, None);
    assert!(on_turn(11).given_kills("Ann", 1).given("end_turn", json!({})).view().deadline.is_some());
}

#[test]
fn whatever_happens_gives_a_resting_clock_a_whole_turn() {
    let full_backpack = json!({"item": "Axe", "discard": "Axe"});
    for (verb, fields) in [
        ("act", json!({"action": "move"})),
        ("add_survivor", json!({"survivor": "Cy"})),
        ("wound", json!({})),
        ("wound", json!({"wounds": 2})),
        ("kill_zombie", json!({})),
        ("choose_skill", json!({"skill": "+1 Die (Melee)"})),
        ("pick_up", json!({"item": "Axe", "survivor": "Bob"})),
        ("pick_up", full_backpack),
        ("equip", json!({"item": "Torch", "slot": "left_hand"})),
        ("unequip", json!({"slot": "body", "survivor": "Bob"})),
        ("discard", json!({"item": "Torch"})),
    ] {
        let play = on_turn(1).given_kills("Ann", 19).given_packed(&["Torch"; 5]);
        let play = play.given("add_survivor", json!({"survivor": "Bob"}));
        let play = play.given("pick_up", json!({"item": "Shield", "slot": "body", "survivor": "Bob"}));
        let mut play = (0..11).fold(play, |play, _| play.given("end_turn", json!({})));
        assert_eq!(play.view().deadline, None);
        let deadline = play.0.wait(MINUTE * 100).now().plus(MINUTE);
        assert_eq!(play.given(verb, fields).view().deadline, Some(deadline), "{verb}");
    }
}

#[test]
fn it_stops_with_the_game() {
    for turn in [1, 12] {
        let mut play = on_turn(turn);
        play.yields("wound", json!({"wounds": 2}), "survivor_wounded survivor_died ended");
        play.then_game(json!({"deadline": null}));
    }
}

#[test]
fn a_turn_lasts_from_a_second_to_thirty_days() {
    for seconds in [0, 2_592_001] {
        Play::before_start().when("start", json!({"turn_seconds": seconds})).then_invalid("turn_seconds");
    }
    Play::with_ann().given("end_turn", json!({})).then_game(json!({"turn_seconds": null, "deadline": null}));
}

#[test]
fn a_game_plays_itself_for_as_long_as_the_host_lets_it() {
    assert_eq!(on_turn(1).0.self_play().matches(10).max_moves(60).run().finished, 0);
}
