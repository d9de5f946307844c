//! Dice and decks that neither the host nor a player can steer, and that a receipt's holder can check.

mod check;
mod event;
mod fair_dice;
mod refusal;
mod session;

pub use check::{CheckedDice, CheckedDraw, check_dice};
pub use event::DiceEvent;
pub use fair_dice::FairDice;
pub use refusal::DiceRefusal;
