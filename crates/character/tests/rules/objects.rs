use serde_json::json;
use turnlog_character::{Attack, Character, CreateObject, DrawHealth, Heal, Leave, Object, StrikeObject};
use turnlog_testkit::Scenario;

use crate::{allies, at_levels, bob, hit, kill, novices};

/// Adds an axe of two blows that deals 100, and a well of 300.
fn equipped(mut world: Scenario) -> Scenario {
    world.given(CreateObject::weapon("axe", 2, 100).unwrap()).given(CreateObject::healing("well", 300).unwrap());
    world
}

fn swing(weapon: &str) -> Attack {
    Attack::with_weapon("ann", "bob", weapon).unwrap()
}

fn draw(object: &str) -> DrawHealth {
    DrawHealth::new("bob", object).unwrap()
}

fn strike(object: &str, damage: u32) -> StrikeObject {
    StrikeObject::new("ann", object, damage).unwrap()
}

#[test]
fn objects_have_ids_of_their_own() {
    let mut world = equipped(novices());
    world.when(CreateObject::healing("axe", 1).unwrap()).then_refused("already_exists");
    world.when(CreateObject::healing("ann", 1).unwrap()).then_types(&["object.created"]);
}

#[test]
fn a_weapon_loses_one_health_a_use_and_hits_in_full_with_its_last() {
    let mut world = equipped(novices());
    world.when(swing("axe")).then_types(&["character.damaged", "object.worn"]);
    world.when(swing("axe")).then_types(&["character.damaged", "object.worn", "object.destroyed"]);
    world.when(swing("axe")).then_refused("object_destroyed");
    world.then_shows::<Object>("axe", json!({"health": 0, "max_health": 2, "damage": 100, "destroyed": true}));
    assert_eq!(bob(&world).health, 800);
}

#[test]
fn a_weapon_that_deals_nothing_wears_too() {
    let stick = CreateObject::weapon("stick", 5, 0).unwrap();
    novices().given(stick).when(swing("stick")).then_json(json!([{"data": {"damage": 0}}, {"data": {"health": 4}}]));
}

#[test]
fn the_level_gap_holds_for_weapons() {
    assert_eq!(bob(equipped(at_levels(1, 6)).given(swing("axe"))).health, 950);
    assert_eq!(bob(equipped(at_levels(6, 1)).given(swing("axe"))).health, 850);
}

#[test]
fn a_weapon_wears_after_the_death_or_the_level_that_it_causes() {
    for (healed, consequence) in [(0, "character.died"), (1, "character.leveled_up")] {
        let mut world = equipped(novices());
        world.given(hit("ann", "bob", 900)).given(Heal::new("bob", healed).unwrap());
        world.when(swing("axe")).then_types(&["character.damaged", consequence, "object.worn"]);
    }
}

#[test]
fn an_attack_with_an_object_is_refused_for_the_first_reason_that_holds_and_wears_nothing() {
    let mut world = equipped(allies());
    world.when(swing("sword")).then_refused("not_found");
    world.when(swing("axe")).then_refused("target_is_ally");
    world.given(strike("well", 300)).when(swing("well")).then_refused("target_is_ally");
    world.given(Leave::new("ann", "Reds").unwrap()).when(swing("well")).then_refused("not_a_weapon");
    world.then_shows::<Object>("axe", json!({"health": 2}));
}

#[test]
fn a_draw_gives_the_least_of_what_is_asked_held_and_lacked() {
    for (asked, lacked, given) in [(Some(50), 200, 50), (Some(250), 200, 200), (None, 299, 299), (None, 301, 300)] {
        let mut world = equipped(novices());
        let command = asked.map_or(draw("well"), |amount| draw("well").amount(amount).unwrap());
        let events = ["character.healed", "object.drained", "object.destroyed"];
        world.given(hit("ann", "bob", lacked)).when(command).then_types(&events[..if given == 300 { 3 } else { 2 }]);
        world.then_shows::<Character>("bob", json!({"health": 1000 - lacked + given}));
        world.then_shows::<Object>("well", json!({"health": 300 - given, "destroyed": given == 300}));
    }
}

#[test]
fn a_draw_that_restores_nothing_yields_no_events() {
    let mut world = equipped(novices());
    world.when(draw("well")).then_types(&[]);
    world.given(hit("ann", "bob", 10)).when(draw("well").amount(0).unwrap()).then_types(&[]);
}

#[test]
fn a_draw_is_refused_for_the_first_reason_that_holds() {
    let mut world = equipped(novices());
    world.given(strike("well", 300)).when(draw("well")).then_refused("object_destroyed");
    world.given(strike("axe", 2)).when(draw("axe")).then_refused("not_a_healing_object");
    world.given(kill("bob")).when(draw("axe")).then_refused("character_dead");
    world.when(draw("spring")).then_refused("not_found");
}

#[test]
fn a_struck_object_takes_the_damage_as_dealt_whatever_the_level() {
    for (damage, health) in [(0, 300), (299, 1)] {
        let expected = json!([{"type": "object.damaged", "data": {"damage": damage, "health": health}}]);
        equipped(at_levels(10, 1)).when(strike("well", damage)).then_json(expected);
    }
    for damage in [300, 301] {
        equipped(novices()).when(strike("well", damage)).then_types(&["object.damaged", "object.destroyed"]);
    }
}

#[test]
fn a_strike_is_refused_for_the_first_reason_that_holds() {
    let mut world = equipped(novices());
    world.given(strike("axe", 2)).when(strike("axe", 0)).then_refused("object_destroyed");
    world.given(kill("ann")).when(strike("axe", 0)).then_refused("character_dead");
}
