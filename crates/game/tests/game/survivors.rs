//! Starting, joining, wounds and the end.

use serde_json::json;

use crate::play::Play;

#[test]
fn a_game_starts_empty_on_turn_one_at_blue_and_has_not_ended() {
    Play::empty().then_game(json!({"game": "g", "level": "blue", "ended": false, "turn": 1, "survivors": []}));
}

#[test]
fn a_game_starts_once_and_its_id_is_case_sensitive() {
    let mut play = Play::empty();
    play.refuses("start", json!({}), "already_exists");
    play.0.when_json(json!({"type": "game.start", "game": "G"})).then_types(&["game.started"]);
}

#[test]
fn a_survivor_joins_unhurt_with_three_actions_and_nothing_else() {
    Play::empty().yields("add_survivor", json!({}), "survivor_added").then_ann(json!({
        "name": "Ann", "alive": true, "wounds": 0, "experience": 0, "level": "blue", "actions": 3, "actions_left": 3,
        "free_actions_left": [], "left_hand": null, "right_hand": null, "body": null, "backpack": [], "special": null,
        "skills": [], "skill_choices": [], "bonus_dice": {"melee": 0, "ranged": 0},
    }));
}

#[test]
fn survivors_may_join_late_and_stand_in_joining_order() {
    let mut play = Play::with_ann_and_bob().given_kills("Ann", 19).given("end_turn", json!({}));
    play.yields("add_survivor", json!({"survivor": "Abe"}), "survivor_added");
    play.then_game(json!({"level": "orange", "survivors": [{"name": "Ann"}, {"name": "Bob"}, {"name": "Abe"}]}));
}

#[test]
fn a_name_is_taken_in_any_case_or_normal_form() {
    let mut play = Play::empty().given("add_survivor", json!({"survivor": "Åke"}));
    for name in ["Åke", " åKE ", "A\u{30a}ke"] {
        let message = play.refuses("add_survivor", json!({"survivor": name}), "name_taken");
        assert_eq!(message, "the game already has a survivor called Åke");
    }
    play.yields("add_survivor", json!({"survivor": "Ake"}), "survivor_added");
    assert_eq!(play.view().survivor("åke").map(|survivor| survivor.name.as_str()), Some("Åke"));
    assert_eq!(play.view().survivor("Eve"), None);
}

#[test]
fn the_dead_keep_their_names_and_their_specials() {
    let mut play =
        Play::with_ann().given("add_survivor", json!({"survivor": "Bob", "special": "Bow"})).given_dead("Bob");
    play.refuses("add_survivor", json!({"survivor": "Bob"}), "name_taken");
    play.refuses("add_survivor", json!({"survivor": "Cy", "special": "bow"}), "special_taken");
    play.yields("add_survivor", json!({"survivor": "Cy", "special": "Sling"}), "survivor_added");
}

#[test]
fn a_game_holds_a_thousand_survivors_the_dead_included() {
    let mut play = Play::empty().given("add_survivor", json!({"special": "Bow"}));
    for number in 2..=1000 {
        play.yields("add_survivor", json!({"survivor": number}), "survivor_added");
    }
    let mut play = play.given_dead("1000");
    play.refuses("add_survivor", json!({"survivor": "Bob"}), "game_full");
    play.refuses("add_survivor", json!({"survivor": "Bob", "special": "Bow"}), "special_taken");
    play.refuses("add_survivor", json!({"survivor": "Ann", "special": "Bow"}), "name_taken");
}

#[test]
fn the_first_wound_hurts_and_the_second_kills() {
    let mut play = Play::with_ann_and_bob();
    play.yields("wound", json!({}), "survivor_wounded")
        .then_ann(json!({"alive": true, "wounds": 1, "actions_left": 3}));
    play.yields("wound", json!({}), "survivor_wounded survivor_died").then_ann(json!({"alive": false, "wounds": 2}));
    play.then_game(json!({"ended": false}));
}

#[test]
fn the_count_of_wounds_never_passes_two() {
    let mut play = Play::with_ann_and_bob();
    let wounded = json!({"survivor": "Ann", "wounds": 1000, "total_wounds": 2});
    play.when("wound", json!({"survivor": "ANN", "wounds": 1000})).then_json(json!([{"data": wounded}, {}]));
    play.then_ann(json!({"wounds": 2}));
}

#[test]
fn the_game_ends_when_its_last_living_survivor_dies() {
    let mut play = Play::with_ann_and_bob().given_dead("Bob");
    play.yields("wound", json!({"wounds": 2}), "survivor_wounded survivor_died ended")
        .then_game(json!({"ended": true}));
}

#[test]
fn wounding_the_dead_yields_nothing_even_in_an_ended_game() {
    let mut play = Play::with_ann_and_bob().given_dead("Ann");
    play.yields("wound", json!({}), "");
    let mut play = play.given_dead("Bob");
    play.yields("wound", json!({}), "").then_ann(json!({"wounds": 2}));
    play.refuses("wound", json!({"survivor": "Eve"}), "unknown_survivor");
}

#[test]
fn the_dead_have_no_actions_and_no_choices_even_in_a_new_turn() {
    let play = Play::with_ann_and_bob().given_kills("Ann", 61).given("act", json!({"action": "search"}));
    assert_eq!(play.view().survivors[0].skill_choices.len(), 3);
    let nothing = json!({"actions": 4, "actions_left": 0, "free_actions_left": [], "skill_choices": []});
    let play = play.given_dead("Ann");
    play.then_ann(nothing.clone());
    play.given("end_turn", json!({})).then_ann(nothing);
}
