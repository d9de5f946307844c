//! The `standings` read model.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "helpers fail their test")]

mod queries;
mod records;
mod waiting;

use serde_json::json;
use turnlog_duel::Rules;
use turnlog_testkit::Scenario;

/// `shu` is far stronger than `wei` and `wu`. Players lead the troops that `players` names.
fn three_kingdoms(players: &[&str]) -> Scenario {
    let mut world = Scenario::new::<Rules>();
    for (troop, force, strength) in [("shu", "Shu", 120), ("wei", "Wei", 1), ("wu", "Wú", 1)] {
        world.given_json(
            json!({"type": "troop.muster", "troop": troop, "force": force, "player": players.contains(&troop),
            "general": {"name": format!("Lord of {force}"), "strength": strength, "intelligence": 1, "command": 1}}),
        );
    }
    world
}
