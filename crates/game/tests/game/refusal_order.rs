//! The refusals that come before a command's own.

use serde_json::{Value, json};

use crate::play::Play;

/// The commands that need a living survivor, each with fields that its own rule would refuse, where it has one.
fn then_all_refused(mut play: Play, code: &str) {
    let commands: [(&str, Value); 7] = [
        ("kill_zombie", json!({})),
        ("choose_skill", json!({"skill": "Flying"})),
        ("act", json!({"action": "move", "turn": 9})),
        ("pick_up", json!({"item": "Spoon"})),
        ("equip", json!({"item": "Axe", "slot": "body"})),
        ("unequip", json!({"slot": "body"})),
        ("discard", json!({"item": "Axe"})),
    ];
    for (verb, fields) in commands {
        play.refuses(verb, fields, code);
    }
}

fn with_bob_alone() -> Play {
    Play::empty().given("add_survivor", json!({"survivor": "Bob"}))
}

#[test]
fn a_game_that_never_started_is_not_found() {
    then_all_refused(Play::before_start(), "not_found");
    for verb in ["add_survivor", "wound", "end_turn"] {
        Play::before_start().refuses(verb, json!({}), "not_found");
    }
}

#[test]
fn an_ended_game_comes_before_an_unknown_or_dead_survivor() {
    then_all_refused(with_bob_alone().given_dead("Bob"), "game_ended");
    then_all_refused(Play::with_ann().given_dead("Ann"), "game_ended");
}

#[test]
fn an_ended_game_comes_before_a_taken_name_or_a_stale_turn() {
    let mut play = Play::with_ann().given_dead("Ann");
    play.refuses("add_survivor", json!({}), "game_ended");
    play.refuses("add_survivor", json!({"survivor": "Bob"}), "game_ended");
    play.refuses("end_turn", json!({"turn": 9}), "game_ended");
}

#[test]
fn an_unknown_survivor_comes_before_a_commands_own_refusals() {
    then_all_refused(with_bob_alone(), "unknown_survivor");
}

#[test]
fn a_dead_survivor_comes_before_a_commands_own_refusals() {
    then_all_refused(Play::with_ann_and_bob().given_dead("Ann"), "survivor_dead");
}
