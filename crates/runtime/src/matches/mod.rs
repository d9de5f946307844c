//! What the engine makes of [`Match`](turnlog_core::Match) and [`Timed`](turnlog_core::Timed), for any game.

mod agenda;
mod bots;
mod rights;
mod roster;
mod sight;
mod situation;
mod state;

pub use agenda::{Appointment, Errand};
pub(crate) use bots::BotRules;
pub use bots::{BotRefusal, Bots, SeatBot, bots_stream, match_of_bots};
pub use roster::{Holding, RosterKey};
pub use sight::Sight;
pub use situation::Situation;
pub use state::MatchState;
