//! Picks, choices and skill trees.

use serde_json::{Value, json};

use crate::play::Play;

fn with_tree(tree: Value, experience: u32) -> Play {
    Play::empty().given("add_survivor", json!({"skills": tree})).given_kills("Ann", experience)
}

fn at(experience: u32) -> Play {
    with_tree(json!({"orange": ["O1", "O2"], "red": ["R1", "R2", "R3"]}), experience)
}

fn choosing(play: Play, skill: &str) -> Play {
    play.given("choose_skill", json!({"skill": skill}))
}

#[test]
fn picks_wait_until_nothing_is_left_to_choose() {
    let stages = [
        ([1, 6], json!([]), json!([])),
        ([7, 18], json!(["+1 Action"]), json!([])),
        ([19, 42], json!(["+1 Action"]), json!(["O1", "O2"])),
        ([43, 60], json!(["+1 Action"]), json!(["O1", "O2", "R1", "R2", "R3"])),
        ([61, 128], json!(["+1 Action", "O1", "O2"]), json!(["R1", "R2", "R3"])),
        ([129, 1000], json!(["+1 Action", "O1", "O2", "R1", "R2", "R3"]), json!([])),
    ];
    for (bounds, skills, choices) in stages {
        for experience in bounds {
            at(experience).then_ann(json!({"skills": skills, "skill_choices": choices}));
        }
    }
}

#[test]
fn a_pick_unlocks_one_skill_as_the_tree_spells_it() {
    let mut play = at(19);
    let data = json!({"survivor": "Ann", "skill": "O2", "level": "orange", "chosen": true});
    play.when("choose_skill", json!({"skill": "o2"})).then_json(json!([{"type": "game.skill_unlocked", "data": data}]));
    play.then_ann(json!({"skills": ["+1 Action", "O2"], "skill_choices": []}));
    let message = play.refuses("choose_skill", json!({"skill": "O1"}), "skill_unavailable");
    assert_eq!(message, "Ann cannot choose O1: no pick is waiting");
}

#[test]
fn a_pick_serves_only_the_locked_skills_of_its_own_level() {
    at(18).refuses("choose_skill", json!({"skill": "O1"}), "skill_unavailable");
    for skill in ["R1", "+1 Action", "Flying"] {
        let message = at(42).refuses("choose_skill", json!({"skill": skill}), "skill_unavailable");
        assert_eq!(message, format!("Ann cannot choose {skill}: the choices are O1, O2"));
    }
    choosing(at(43), "O1").refuses("choose_skill", json!({"skill": "O2"}), "skill_unavailable");
}

#[test]
fn fifty_experience_earns_nothing() {
    let mut play = choosing(choosing(at(49), "R1"), "O1");
    play.yields("kill_zombie", json!({}), "zombies_killed");
    play.then_ann(json!({"experience": 50, "actions": 4, "skills": ["+1 Action", "R1", "O1"], "skill_choices": []}));
}

#[test]
fn the_other_orange_skill_unlocks_at_61() {
    let mut play = choosing(at(60), "O2");
    play.yields("kill_zombie", json!({}), "zombies_killed skill_unlocked");
    play.then_ann(json!({"skills": ["+1 Action", "O2", "O1"]}));
}

#[test]
fn the_second_red_pick_comes_at_86() {
    let mut play = choosing(at(85), "R2");
    play.then_ann(json!({"skill_choices": []}));
    play.yields("kill_zombie", json!({}), "zombies_killed").then_ann(json!({"skill_choices": ["R1", "R3"]}));
    play.refuses("choose_skill", json!({"skill": "R2"}), "skill_unavailable");
}

#[test]
fn two_waiting_red_picks_unlock_two_skills_and_the_last_comes_at_129() {
    let mut play = choosing(choosing(at(128), "R3"), "R2");
    play.refuses("choose_skill", json!({"skill": "R1"}), "skill_unavailable");
    play.yields("kill_zombie", json!({}), "zombies_killed skill_unlocked");
    play.then_ann(json!({"skills": ["+1 Action", "O1", "O2", "R3", "R2", "R1"]}));
}

#[test]
fn each_die_skill_shows_in_its_own_bonus() {
    for (skill, melee, ranged) in [("+1 Die (Melee)", 1, 0), ("+1 Die (Ranged)", 0, 1)] {
        let play = choosing(Play::with_ann().given_kills("Ann", 43), skill);
        play.then_ann(json!({"bonus_dice": {"melee": melee, "ranged": ranged}}));
    }
}

#[test]
fn other_names_have_no_effects() {
    at(129).then_ann(json!({"actions": 4, "free_actions_left": [], "bonus_dice": {"melee": 0, "ranged": 0}}));
}

#[test]
fn a_known_skill_has_its_effect_anywhere_in_a_tree_and_in_any_case() {
    let tree = json!({"orange": ["+1 DIE (RANGED)", "+1 free attack (melee)"], "red": ["A", "B", "C"]});
    with_tree(tree, 61).then_ann(json!({
        "skills": ["+1 Action", "+1 DIE (RANGED)", "+1 free attack (melee)"],
        "free_actions_left": ["melee"],
        "bonus_dice": {"melee": 0, "ranged": 1},
    }));
}
