//! What can be asked for, who may ask, and what comes of it.

pub mod account;
pub mod ending;
pub mod lobby;
mod party;
pub mod play;
mod rounds;
