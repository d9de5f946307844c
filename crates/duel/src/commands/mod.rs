//! One file for each thing that a caller can ask for.

mod appoint;
mod arena;
mod choose;
mod fight;
mod muster;
mod start;

pub use appoint::Appoint;
pub use choose::Choose;
pub use fight::{Play, Turn};
pub use muster::Muster;
pub use start::Start;
