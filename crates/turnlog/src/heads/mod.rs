//! Keeping heads outside the database, so that the log's end cannot be cut off unnoticed.

mod file;
mod keeper;
mod keeping;
mod rounds;
mod tally;

pub use file::HeadFile;
pub use keeper::{HeadKeeper, KeeperError};
pub use keeping::{KeepHeads, KeepingHeads};
pub(crate) use tally::KeeperTally;
