//! A duel: its events, its state, and the rules of a turn.

mod blows;
mod dice;
mod ending;
mod event;
mod guards;
mod parts;
mod sentences;
mod state;
mod terms;
mod turn;
mod view;

pub(crate) use dice::commitment_to;
pub use ending::EndedBy;
pub(crate) use ending::Ending;
pub use event::DuelEvent;
pub use parts::{Blow, BlowOutcome, DuelResult, Duelist, Origin, SeedSource, Stance};
pub use state::Duel;
pub(crate) use terms::{DecisionSeconds, Terms};
pub use view::{DuelState, DuelView, DuelistView};
