//! Two players get three cards each. The higher card takes a trick, and two tricks win the round.

pub mod round;
pub mod rules;
pub mod scores;

/// What every world of this game is opened with.
pub fn worlds() -> turnlog::WorldBuilder {
    turnlog::World::builder().rules::<rules::Cards>().projection::<scores::Scores>()
}
