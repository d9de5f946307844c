//! Moves a log: to a file, from a file, and into another world.
//!
//! It knows no game, and every call blocks. Programs use it through the `turnlog` crate.

mod copy;
mod erasures;
mod export;
mod filling;
mod import;
mod staging;

pub use copy::{backup, fork};
pub use export::export;
pub use filling::Commits;
pub use import::import;
pub use staging::Staging;
