//! Whether every entry is covered by a trusted seal.

mod running;
mod stored;

pub use running::{Breach, Breaches, SealCheck};
pub use stored::{check_covering, check_onward};
