//! A weapon or a healing object: events, then the state that they fold into.

mod event;
mod state;

pub use event::{ObjectEvent, ObjectKind};
pub use state::{Object, ObjectView};
