use serde_json::json;
use turnlog_character::{Character, Create};

use crate::{allies, at_levels, bob, hit, kill, novices};

#[test]
fn a_character_starts_alive_with_1000_health_at_every_level() {
    for (level, max_health) in [(1, 1000), (5, 1000), (6, 1500), (10, 1500)] {
        let expected = json!({
            "character": "bob", "alive": true, "health": 1000, "max_health": max_health, "level": level,
            "curve": "steady", "factions": [], "factions_joined": 0, "damage_survived": 0,
        });
        assert_eq!(json!(bob(&at_levels(1, level))), expected);
    }
}

#[test]
fn an_id_is_taken_only_in_its_exact_letter_case() {
    let mut world = novices();
    world.when(Create::new("ann").unwrap()).then_refused("already_exists");
    world.when(Create::new("Ann").unwrap()).then_types(&["character.created"]);
}

#[test]
fn a_hit_takes_health_and_counts_as_survived() {
    let mut world = novices();
    world.given(hit("ann", "bob", 300)).when(hit("ann", "bob", 699)).then_types(&["character.damaged"]);
    world.then_shows::<Character>("bob", json!({"alive": true, "health": 1, "damage_survived": 999}));
}

#[test]
fn a_hit_that_takes_all_health_or_more_kills_and_is_not_survived() {
    for damage in [1000, 1001, 1_000_000_000] {
        let mut world = novices();
        world.when(hit("ann", "bob", damage)).then_types(&["character.damaged", "character.died"]);
        world.then_shows::<Character>("bob", json!({"alive": false, "health": 0, "level": 1, "damage_survived": 0}));
    }
}

#[test]
fn a_hit_of_nothing_still_yields_its_event() {
    novices().when(hit("ann", "bob", 0)).then_json(json!([{"data": {"damage": 0, "health": 1000}}]));
}

#[test]
fn five_levels_of_gap_change_the_damage_and_four_do_not() {
    for (ann, bob, damage) in [(1, 5, 101), (1, 6, 50), (1, 10, 50), (5, 1, 101), (6, 1, 151), (10, 5, 151)] {
        let data = json!({"base_damage": 101, "damage": damage, "health": 1000 - damage, "damage_survived": damage});
        at_levels(ann, bob).when(hit("ann", "bob", 101)).then_json(json!([{"data": data}]));
    }
}

#[test]
fn the_greatest_damage_is_raised_by_the_gap_without_overflow() {
    let expected = json!([{"data": {"damage": 1_500_000_000}}, {"type": "character.died"}]);
    at_levels(6, 1).when(hit("ann", "bob", 1_000_000_000)).then_json(expected);
}

#[test]
fn an_attack_is_refused_for_the_first_reason_that_holds() {
    let mut world = allies();
    assert_eq!(world.when(hit("ann", "bob", 1)).then_refused("target_is_ally"), "ann and bob are both in Reds");
    assert_eq!(world.given(kill("bob")).when(hit("ann", "bob", 1)).then_refused("target_dead"), "bob is dead");
    world.given(kill("ann")).when(hit("ann", "bob", 1)).then_refused("character_dead");
    world.when(hit("ann", "ann", 1)).then_refused("self_attack");
    world.when(hit("eve", "eve", 1)).then_refused("not_found");
    assert_eq!(world.when(hit("ann", "eve", 1)).then_refused("not_found"), "there is no character eve");
}
