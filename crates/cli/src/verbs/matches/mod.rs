//! The verbs for any game's matches and timers.

mod board;
mod moves;
mod play;
mod simulate;
mod timers;

pub(super) use moves::Moves;
pub(super) use play::Play;
pub(super) use simulate::Simulate;
pub(super) use timers::Timers;
