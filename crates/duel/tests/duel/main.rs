//! The Duel rule set, as its users meet it.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, clippy::panic, reason = "helpers fail their test")]

mod blows;
mod chances;
mod deadlines;
mod decisions;
mod dice;
mod endings;
mod folds;
mod forfeits;
mod input;
mod odds;
mod receipts;
mod script;
mod secrets;
mod starting;
mod support;
