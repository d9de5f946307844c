//! What makes an aggregate a match: seats, legal moves, an outcome and timers. And what makes it a player's own.

mod contest;
mod moves;
mod outcome;
mod owned;
mod place;
mod timed;

pub use contest::Match;
pub use moves::{Move, Moves};
pub use outcome::MatchOutcome;
pub use owned::Owned;
pub use place::Place;
pub use timed::{Due, Timed};
