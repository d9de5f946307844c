use serde_json::json;
use turnlog_character::{Character, Heal, Leave};

use crate::{allies, hit, join, kill, novices};

fn leave(faction: &str) -> Leave {
    Leave::new("ann", faction).unwrap()
}

#[test]
fn joining_again_or_leaving_what_one_is_not_in_yields_no_events() {
    let mut world = allies();
    world.when(join("ann", "REDS")).then_types(&[]);
    world.when(leave("Blues")).then_types(&[]);
    world.given(leave("Reds")).when(leave("Reds")).then_types(&[]);
}

#[test]
fn a_faction_joined_again_goes_last_keeps_its_first_spelling_and_counts_once() {
    let mut world = novices();
    world.given(join("ann", "Örnar")).given(join("ann", "Blues"));
    world.when(leave("ÖRNAR")).then_json(json!([{"type": "character.left", "data": {"faction": "Örnar"}}]));
    world.when(join("ann", "örnar")).then_json(json!([{"data": {"faction": "Örnar", "factions_joined": 2}}]));
    world.then_shows::<Character>("ann", json!({"factions": ["Blues", "Örnar"], "factions_joined": 2, "level": 1}));
}

#[test]
fn an_alliance_lasts_as_long_as_any_faction_is_shared() {
    let mut world = allies();
    world.given(join("ann", "Blues")).given(join("bob", "Blues")).given(leave("Reds"));
    world.when(hit("bob", "ann", 1)).then_refused("target_is_ally");
    world.given(leave("Blues")).when(hit("bob", "ann", 1)).then_types(&["character.damaged"]);
    world.when(Heal::new("bob", 1).unwrap().target("ann").unwrap()).then_refused("not_an_ally");
}

#[test]
fn the_ally_of_an_ally_is_no_ally() {
    let mut world = allies();
    world.given(join("bob", "Greens")).given(join("orc", "Greens")).when(hit("orc", "ann", 1)).then_accepted();
}

#[test]
fn the_dead_neither_join_nor_leave() {
    let mut world = allies();
    world.given(kill("ann")).when(join("ann", "Reds")).then_refused("character_dead");
    world.when(leave("Blues")).then_refused("character_dead");
}

#[test]
fn after_1000_factions_only_those_can_be_joined() {
    let mut world = novices();
    for faction in 1..=1000 {
        world.given(join("ann", &faction.to_string()));
    }
    world.when(join("ann", "1000")).then_types(&[]);
    world.given(leave("7")).when(join("ann", "1001")).then_refused("too_many_factions");
    world.when(join("ann", "7")).then_types(&["character.joined"]);
    world.given(kill("ann")).when(join("ann", "1001")).then_refused("character_dead");
}
