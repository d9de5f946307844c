//! The `factions` read model.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail by panicking")]

use serde_json::json;
use turnlog_character::{Attack, Create, Join, Leave, Rules};
use turnlog_core::Query;
use turnlog_factions::{Factions, Membership};
use turnlog_testkit::Scenario;

fn guilds() -> Scenario {
    let mut world = Scenario::new::<Rules>();
    world.given(Create::new("ann").unwrap()).given(Create::new("bob").unwrap());
    for (character, faction) in [("bob", "örnar"), ("ann", "Örnar"), ("ann", "Blues")] {
        world.given(Join::new(character, faction).unwrap());
    }
    world
}

fn found(world: &Scenario, query: Query<Membership>) -> Vec<String> {
    let rows = world.project::<Factions>().query(query);
    rows.iter().map(|row| format!("{} in {} since {}", row.character(), row.faction(), row.position())).collect()
}

#[test]
fn a_faction_has_its_members_however_they_spell_it() {
    let members = found(&guilds(), Membership::of_faction(" ÖRNAR ").unwrap());
    assert_eq!(members, ["ann in Örnar since 4", "bob in örnar since 3"]);
}

#[test]
fn a_character_has_their_factions_in_the_order_of_their_last_joining() {
    let (mut world, query) = (guilds(), Membership::of_character("ann").unwrap());
    assert_eq!(found(&world, query.clone()), ["ann in Örnar since 4", "ann in Blues since 5"]);
    world.given(Leave::new("ann", "ÖRNAR").unwrap()).given(Join::new("ann", "örnar").unwrap());
    assert_eq!(found(&world, query), ["ann in Blues since 5", "ann in Örnar since 7"]);
}

#[test]
fn leaving_removes_one_membership_and_dying_none() {
    let mut world = guilds();
    world.given(Leave::new("ann", "örnar").unwrap()).given(Attack::with_damage("ann", "bob", 1000).unwrap());
    world.project::<Factions>().then_rows::<Membership>(json!([
        {"faction_key": "blues", "faction": "Blues", "character": "ann"},
        {"faction_key": "örnar", "faction": "örnar", "character": "bob"},
    ]));
}
