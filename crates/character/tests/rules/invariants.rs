//! What holds after any command, in seeded brawls.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use turnlog_character::{Character, CharacterView, CreateObject, Object, ObjectView};
use turnlog_testkit::Scenario;

use crate::at_levels;

const CHARACTERS: [&str; 3] = ["ann", "bob", "orc"];
const OBJECTS: [&str; 2] = ["axe", "well"];

fn any_command(dice: &mut Rng) -> Value {
    let [one, other] = [(); 2].map(|()| dice.choice(CHARACTERS));
    let (object, faction, points) =
        (dice.choice(OBJECTS), dice.choice(b"AaBbCDEFGHIJ").map(|&c| char::from(c)), dice.u32(..400));
    match dice.u8(..12) {
        0..3 => json!({"type": "character.attack", "attacker": one, "target": other, "damage": points}),
        3 => json!({"type": "character.attack", "attacker": one, "target": other, "weapon": object}),
        4..6 => json!({"type": "character.heal", "healer": one, "target": other, "amount": points}),
        6 => json!({"type": "character.join", "character": one, "faction": faction}),
        7..10 => json!({"type": "character.leave", "character": one, "faction": faction}),
        10 => json!({"type": "character.draw_health", "character": one, "object": object}),
        _ => json!({"type": "character.strike_object", "character": one, "object": object, "damage": points / 100}),
    }
}

fn views(world: &Scenario) -> ([CharacterView; 3], [ObjectView; 2]) {
    (CHARACTERS.map(|id| world.view::<Character>(id)), OBJECTS.map(|id| world.view::<Object>(id)))
}

fn check_character(before: &CharacterView, after: &CharacterView, case: &str) {
    let by_damage = u32::try_from((after.damage_survived + 3000) / 2000).unwrap();
    assert_eq!(after.level, before.level.max(by_damage).max(1 + after.factions_joined / 3).min(10), "{case}");
    assert_eq!(after.max_health, if after.level < 6 { 1000 } else { 1500 }, "{case}");
    assert!(after.health <= after.max_health, "{case}");
    assert_eq!(after.alive, after.health > 0, "{case}");
    assert!(before.alive || before == after, "{case}");
    let survived = if after.alive { before.health.saturating_sub(after.health) } else { 0 };
    assert_eq!(after.damage_survived, before.damage_survived + u64::from(survived), "{case}");
    assert_eq!(after.factions.iter().collect::<BTreeSet<_>>().len(), after.factions.len(), "{case}");
    assert!(after.factions_joined >= before.factions_joined.max(after.factions.len().try_into().unwrap()), "{case}");
}

#[test]
fn no_run_of_commands_breaks_an_invariant() {
    let mut seen = BTreeSet::new();
    for seed in 0..20 {
        let mut dice = Rng::with_seed(seed);
        let mut world = at_levels(dice.u32(1..=10), dice.u32(1..=10));
        world.given(CreateObject::weapon("axe", 9, 150).unwrap()).given(CreateObject::healing("well", 900).unwrap());
        for _ in 0..200 {
            let (before, command) = (views(&world), any_command(&mut dice));
            let case = format!("seed {seed}: {command}");
            let outcome = world.when_json(&command);
            let events = if outcome.refusal_code().is_none() { outcome.events() } else { Vec::new() };
            seen.extend(events.iter().map(|event| event.event_type().to_owned()));
            let after = views(&world);
            assert!(!events.is_empty() || before == after, "{case}");
            before.0.iter().zip(&after.0).for_each(|(before, after)| check_character(before, after, &case));
            for (before, after) in before.1.iter().zip(&after.1) {
                assert!(after.health <= before.health && after.destroyed == (after.health == 0), "{case}");
            }
        }
    }
    assert_eq!(seen.len(), 10, "the brawls must reach every event but the two creations: {seen:?}");
}
