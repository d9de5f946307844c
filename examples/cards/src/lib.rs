//! Two players get three cards each. The higher card takes a trick, and two tricks win the round.

pub mod commands;
pub mod events;
pub mod rules;
pub mod scores;
pub mod state;

/// What every world of this game is opened with.
pub fn worlds() -> turnlog::WorldBuilder {
    turnlog::World::builder().rules::<commands::Cards>().projection::<scores::Scores>()
}
