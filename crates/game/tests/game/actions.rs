//! Actions and turns.

use serde_json::json;

use crate::play::Play;

fn given_actions(play: Play, actions: &[&str]) -> Play {
    actions.iter().fold(play, |play, action| play.given("act", json!({"action": action})))
}

fn exhausted() -> Play {
    given_actions(Play::with_ann_and_bob(), &["move"; 3])
}

#[track_caller]
fn then_costs(play: &mut Play, action: &str, free: bool, actions_left: u32) {
    let data = json!({"action": action, "free": free, "actions_left": actions_left});
    play.when("act", json!({"action": action})).then_json(json!([{"type": "game.action_taken", "data": data}]));
    play.then_ann(json!({"actions_left": actions_left}));
}

#[test]
fn every_sort_of_action_costs_one() {
    for action in ["move", "melee", "ranged", "magic", "search", "other"] {
        then_costs(&mut Play::with_ann(), action, false, 2);
    }
}

#[test]
fn each_survivor_has_three_actions_a_turn_and_no_fourth() {
    let mut play = exhausted();
    play.refuses("act", json!({"action": "move"}), "no_actions_left");
    play.then_game(json!({"survivors": [{"actions_left": 0}, {"actions_left": 3}]}));
}

#[test]
fn the_fourth_action_is_there_from_the_moment_it_unlocks() {
    let play = exhausted().given_kills("Ann", 6);
    play.then_ann(json!({"actions": 3, "actions_left": 0}));
    let mut play = play.given_kills("Ann", 1);
    play.then_ann(json!({"actions": 4, "actions_left": 1}));
    then_costs(&mut play, "move", false, 0);
    play.refuses("act", json!({"action": "move"}), "no_actions_left");
}

#[test]
fn kills_and_equipment_neither_spend_nor_need_an_action() {
    for (play, actions_left) in [(Play::with_ann(), 3), (exhausted(), 0)] {
        play.given_kills("Ann", 1)
            .given_packed(&["Axe"])
            .given("equip", json!({"item": "Axe", "slot": "left_hand"}))
            .given("unequip", json!({"slot": "left_hand"}))
            .given("discard", json!({"item": "Axe"}))
            .then_ann(json!({"actions_left": actions_left}));
    }
}

#[test]
fn each_free_skill_gives_one_action_of_its_sort_before_a_paid_one() {
    let skills =
        [("+1 Free Move Action", "move"), ("+1 Free Attack (Melee)", "melee"), ("+1 Free Attack (Ranged)", "ranged")];
    for (skill, action) in skills {
        let mut play = Play::with_ann().given_kills("Ann", 43).given("choose_skill", json!({"skill": skill}));
        then_costs(&mut play, "magic", false, 3);
        play.then_ann(json!({"free_actions_left": [action]}));
        then_costs(&mut play, action, true, 3);
        then_costs(&mut play, action, false, 2);
    }
}

#[test]
fn a_free_action_needs_no_paid_one_and_is_there_once_it_unlocks() {
    let play = given_actions(Play::with_ann().given_kills("Ann", 19), &["move"; 4]);
    let mut play = play.given("choose_skill", json!({"skill": "+1 Free Move Action"}));
    play.refuses("act", json!({"action": "melee"}), "no_actions_left");
    then_costs(&mut play, "move", true, 0);
    play.refuses("act", json!({"action": "move"}), "no_actions_left");
}

#[test]
fn ending_the_turn_restores_paid_and_free_actions() {
    for spent in [&["search"][..], &["move"], &["move", "melee", "ranged", "move"]] {
        let mut play = given_actions(Play::with_ann().given_kills("Ann", 129), spent);
        play.yields("end_turn", json!({}), "turn_ended").then_game(json!({"turn": 2}));
        play.then_ann(json!({"actions_left": 4, "free_actions_left": ["move", "melee", "ranged"]}));
    }
}

#[test]
fn only_the_current_turn_is_not_stale() {
    let mut play = Play::with_ann().given("end_turn", json!({}));
    for turn in [0, 1, 3] {
        play.refuses("act", json!({"action": "move", "turn": turn}), "stale_turn");
        play.refuses("end_turn", json!({"turn": turn}), "stale_turn");
    }
    play.yields("act", json!({"action": "move", "turn": 2}), "action_taken");
    play.yields("end_turn", json!({"turn": 2}), "turn_ended");
}

#[test]
fn a_stale_turn_comes_before_a_lack_of_actions() {
    let message = exhausted().refuses("act", json!({"action": "move", "turn": 2}), "stale_turn");
    assert_eq!(message, "the command is for turn 2, but the game is on turn 1");
}

#[test]
fn an_empty_game_can_end_its_turn() {
    Play::empty().yields("end_turn", json!({}), "turn_ended").then_game(json!({"turn": 2, "ended": false}));
}
