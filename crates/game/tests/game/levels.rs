//! Experience, and the levels of survivors and games.

use serde_json::json;

use crate::play::Play;

#[test]
fn each_zombie_gives_its_killer_one_experience() {
    let mut play = Play::with_ann_and_bob();
    play.yields("kill_zombie", json!({}), "zombies_killed").yields(
        "kill_zombie",
        json!({"count": 4}),
        "zombies_killed",
    );
    play.then_game(json!({"survivors": [{"experience": 5}, {"experience": 0}]}));
}

#[test]
fn levels_are_reached_at_7_19_and_43() {
    let thresholds = [(7, "blue", "yellow", "skill_unlocked"), (19, "yellow", "orange", ""), (43, "orange", "red", "")];
    for (experience, below, level, skill) in thresholds {
        let mut play = Play::with_ann().given_kills("Ann", experience - 1);
        play.then_game(json!({"level": below, "survivors": [{"level": below}]}));
        play.yields("kill_zombie", json!({}), &format!("zombies_killed survivor_leveled_up {skill} level_changed"));
        play.yields("kill_zombie", json!({}), "zombies_killed");
        play.then_game(json!({"level": level, "survivors": [{"level": level}]}));
    }
}

#[test]
fn one_report_yields_every_level_then_every_skill_then_one_change_of_the_game() {
    let sentences = [
        "Ann killed 1000 zombies and now has 1000 experience",
        "Ann reached level Yellow",
        "Ann reached level Orange",
        "Ann reached level Red",
        "Ann unlocked the skill +1 Action",
        "Ann unlocked the skill +1 Die (Melee)",
        "Ann unlocked the skill +1 Free Move Action",
        "Ann unlocked the skill +1 Die (Ranged)",
        "Ann unlocked the skill +1 Free Attack (Melee)",
        "Ann unlocked the skill +1 Free Attack (Ranged)",
        "The game rose to level Red",
    ];
    let mut play = Play::with_ann();
    play.when("kill_zombie", json!({"survivor": "ann", "count": 1000}))
        .then_json(sentences.map(|text| json!({"text": text})));
    play.yields("kill_zombie", json!({"count": 1000}), "zombies_killed")
        .then_ann(json!({"experience": 2000, "level": "red"}));
}

#[test]
fn the_game_rises_only_when_a_survivor_passes_its_level() {
    let mut play = Play::with_ann_and_bob().given_kills("Bob", 19);
    play.yields("kill_zombie", json!({"count": 7}), "zombies_killed survivor_leveled_up skill_unlocked");
    play.yields("kill_zombie", json!({"count": 12}), "zombies_killed survivor_leveled_up");
    play.yields("kill_zombie", json!({"count": 24}), "zombies_killed survivor_leveled_up level_changed");
}

#[test]
fn the_game_drops_to_its_highest_living_survivor() {
    let play = Play::with_ann_and_bob().given("add_survivor", json!({"survivor": "Cy"}));
    let mut play = play.given_kills("Ann", 43).given_kills("Cy", 7);
    let dropped = json!({"type": "game.level_changed", "data": {"level": "yellow", "previous": "red"}});
    play.when("wound", json!({"wounds": 2})).then_json(json!([{}, {}, dropped]));
    play.then_game(json!({"level": "yellow"}));
}

#[test]
fn the_game_keeps_its_level_while_an_equal_or_higher_survivor_lives() {
    for kills in [7, 19] {
        let mut play = Play::with_ann_and_bob().given_kills("Ann", 7).given_kills("Bob", kills);
        play.yields("wound", json!({"wounds": 2}), "survivor_wounded survivor_died");
    }
}

#[test]
fn an_ended_game_keeps_the_level_it_had_before_the_last_death() {
    let mut play = Play::with_ann_and_bob().given_kills("Ann", 7).given_kills("Bob", 43).given_dead("Bob");
    play.yields("wound", json!({"wounds": 2}), "survivor_wounded survivor_died ended");
    play.then_game(json!({"level": "yellow", "ended": true}));
}
