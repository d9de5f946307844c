use serde_json::json;
use turnlog_character::Heal;

use crate::{allies, at_levels, bob, hit, kill, novices};

fn ann_heals_bob() -> Heal {
    Heal::new("ann", 100).unwrap().target("bob").unwrap()
}

#[test]
fn a_heal_restores_no_more_than_is_missing() {
    for (asked, amount, health) in [(299, 299, 999), (300, 300, 1000), (301, 300, 1000)] {
        let expected = json!([{"type": "character.healed", "data": {"amount": amount, "health": health}}]);
        novices().given(hit("ann", "bob", 300)).when(Heal::new("bob", asked).unwrap()).then_json(expected);
    }
}

#[test]
fn from_level_6_healing_goes_up_to_1500() {
    for (level, health) in [(5, 1000), (6, 1500)] {
        assert_eq!(bob(at_levels(1, level).given(Heal::new("bob", 5000).unwrap())).health, health);
    }
}

#[test]
fn a_heal_that_restores_nothing_yields_no_events() {
    let mut world = novices();
    world.when(Heal::new("bob", 1).unwrap()).then_types(&[]);
    world.given(hit("ann", "bob", 1)).when(Heal::new("bob", 0).unwrap()).then_types(&[]);
}

#[test]
fn an_ally_can_be_healed() {
    let expected = json!([{"stream": "character/bob", "data": {"healer": "ann", "health": 700}}]);
    allies().given(hit("orc", "bob", 400)).when(ann_heals_bob()).then_json(expected);
}

#[test]
fn a_heal_is_refused_for_the_first_reason_that_holds() {
    let mut world = novices();
    world.when(ann_heals_bob()).then_refused("not_an_ally");
    world.given(kill("bob")).when(ann_heals_bob()).then_refused("target_dead");
    world.given(kill("ann")).when(ann_heals_bob()).then_refused("character_dead");
    world.when(ann_heals_bob().target("eve").unwrap()).then_refused("not_found");
}

#[test]
fn the_dead_cannot_heal_themselves() {
    novices().given(kill("bob")).when(Heal::new("bob", 1).unwrap()).then_refused("character_dead");
}
