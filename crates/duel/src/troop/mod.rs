//! A troop: its events, its state, and what a duel does to it.

mod event;
mod rules;
mod state;

pub use event::{TroopEvent, TroopResult};
pub use state::{Troop, TroopView};
