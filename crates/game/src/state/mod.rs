//! The state of a game and its fold. Nothing here knows a rule's number: the events bring them.

mod game;
mod inventory;
mod survivor;
mod view;

pub use game::Game;
pub(crate) use inventory::Item;
pub(crate) use survivor::Survivor;
pub use view::{GameView, SurvivorView};
