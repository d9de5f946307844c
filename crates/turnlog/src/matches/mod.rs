//! Seats, legal moves, timers and bots, for any game.

mod bots;
mod errands;
mod situation;
mod timekeeper;
mod timers;

pub use situation::SituationRequest;
pub use timers::Timer;
