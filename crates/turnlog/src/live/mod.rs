//! Views that stay current.
//!
//! One task in a process, the hub, listens to the tail and folds each event once. It leaves the new state in the mailboxes
//! of those who follow its stream. Whoever first reads a seat's view of that state makes it, for all who see the same.

mod board;
pub(crate) mod hub;
mod interest;
mod mailbox;
mod membership;
mod reader;
mod request;
mod shown;
mod states;
mod view;

pub use reader::Live;
pub use request::LiveRequest;
pub use view::{LiveUpdate, LiveView};
