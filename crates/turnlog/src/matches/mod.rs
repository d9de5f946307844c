//! Seats, legal moves, timers and bots, for any game.

mod bots;
mod errands;
mod recent_play;
mod roster;
mod simulation;
mod situation;
mod timekeeper;
mod timers;

pub use recent_play::{LiveMatch, RecentPlay};
pub use roster::{HeldSeat, MatchCursor, MatchListing};
pub use simulation::{Chances, SeatChances, Simulation};
pub use situation::SituationRequest;
pub use timers::Timer;
