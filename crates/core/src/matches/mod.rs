//! What makes an aggregate a match: seats, legal moves, an outcome and timers.

mod contest;
mod moves;
mod outcome;
mod place;
mod timed;

pub use contest::Match;
pub use moves::{Move, Moves};
pub use outcome::MatchOutcome;
pub use place::Place;
pub use timed::{Due, Timed};
