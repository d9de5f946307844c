//! The `levels` read model over both rule sets.

#![cfg(test)]

mod queries;
mod rows;

use turnlog_testkit::Scenario;

fn world() -> Scenario {
    Scenario::new::<turnlog_game::Rules>().with_rules::<turnlog_character::Rules>()
}
