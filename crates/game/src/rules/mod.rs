//! The tables and guards that several commands share.

mod equipment;
pub(crate) mod experience;
mod guards;
pub(crate) mod skills;
