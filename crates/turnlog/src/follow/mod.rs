//! Reading the log in order: what is stored, and then what comes.

mod consumer;
mod entry;
mod events;
mod feed;
pub(crate) mod memo;
mod search;
mod source;
mod subscription;
pub(crate) mod tail;
mod watcher;

pub use consumer::Consumer;
pub use entry::{LogEntry, LogEvent};
pub use search::{Entries, LogSearch};
pub use subscription::Subscription;
