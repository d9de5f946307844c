//! The Character rules, one test for each.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail by panicking")]

mod attack;
mod factions;
mod healing;
mod input;
mod invariants;
mod levels;
mod objects;
mod script;

use turnlog_character::{Attack, Character, CharacterView, Create, Join, Rules};
use turnlog_testkit::Scenario;

/// Ann and Bob at these levels, and Orc at level 1.
fn at_levels(ann: u32, bob: u32) -> Scenario {
    let mut world = Scenario::new::<Rules>();
    for (id, level) in [("ann", ann), ("bob", bob), ("orc", 1)] {
        world.given(Create::new(id).unwrap().level(level).unwrap());
    }
    world
}

fn novices() -> Scenario {
    at_levels(1, 1)
}

fn allies() -> Scenario {
    let mut world = novices();
    world.given(join("ann", "Reds")).given(join("bob", "reds"));
    world
}

fn hit(attacker: &str, target: &str, damage: u32) -> Attack {
    Attack::with_damage(attacker, target, damage).unwrap()
}

fn kill(target: &str) -> Attack {
    hit("orc", target, 10_000)
}

fn join(character: &str, faction: &str) -> Join {
    Join::new(character, faction).unwrap()
}

fn bob(world: &Scenario) -> CharacterView {
    world.view::<Character>("bob")
}
