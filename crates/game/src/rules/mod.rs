//! The tables and guards that several commands share.

mod clock;
mod equipment;
pub(crate) mod experience;
mod guards;
pub(crate) mod skills;

pub(crate) use clock::deadline_after;
pub(crate) use equipment::{BACKPACK_SIZE, fits};
