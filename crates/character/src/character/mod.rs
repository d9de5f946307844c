//! A character: events, then the state that they fold into, then how it is shown.

mod event;
mod memberships;
mod state;
mod view;

pub use event::CharacterEvent;
pub use state::Character;
pub use view::CharacterView;
