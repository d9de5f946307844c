//! One file for each thing that a caller can ask for.

mod appoint;
mod arena;
mod cancel;
mod choose;
mod fight;
mod forfeit;
mod muster;
mod start;

pub use appoint::Appoint;
pub use cancel::Cancel;
pub use choose::Choose;
pub use fight::{Play, Turn};
pub use forfeit::Forfeit;
pub use muster::Muster;
pub use start::Start;
