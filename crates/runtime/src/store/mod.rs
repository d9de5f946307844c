//! What the engine and the audit need of a database. Every call blocks.

mod agenda;
mod derived;
mod error;
mod log;
mod pages;
mod personal;

use std::fmt;

pub use agenda::{Agenda, AgendaLoad, Surveyed};
pub use derived::{Build, Derived, Versions};
pub use error::{CommitError, StorageError, StorageErrorKind};
pub use log::{
    Defect, Direction, EntryFilter, EntryPage, EventPage, LastSeal, Log, StreamFilter, StreamSummary, TimedEvent,
};

pub use pages::{PAGE_BYTES, PAGE_ENTRIES, pages, pages_after};
pub use personal::{erasure_after, last_erasure, values_beside, values_for};

pub type Stored<T> = Result<T, StorageError>;

/// What opening a world may do to it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Create,
    Existing,
    ReadOnly,
}

/// What a transaction is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access<'a> {
    /// Sees the world as it stood at one moment, and waits for nobody.
    Read,
    /// Like `Read`, but it does not queue for a connection behind other readers. Its callers keep it short, and rare.
    Probe,
    /// Holds the log's one write lock.
    Append,
    /// Excludes whoever else writes the derived data of this name.
    Derive(&'a str),
}

impl Access<'_> {
    pub fn writes(self) -> bool {
        !matches!(self, Self::Read | Self::Probe)
    }
}

/// One world's database.
pub trait Store: fmt::Debug + Send + Sync + 'static {
    /// A thread holds one transaction at a time, since a store may have only one connection.
    fn begin(&self, access: Access<'_>) -> Stored<Box<dyn Transaction + '_>>;

    /// Asks for `wake` to be called when another process may have appended. It is only a hint: callers poll too.
    fn on_append(&self, wake: Box<dyn Fn() + Send + Sync>);

    /// Rids the database's journals of what has been overwritten, where it can. It fails if readers keep it from that.
    fn scrub(&self) -> Stored<()>;

    /// Lets go of the database's connections and files.
    fn close(&self);
}

/// Rolls back when it is dropped. A write that fails may be reported by a later call, and by the commit at the latest.
pub trait Transaction: Log + Derived + Agenda {
    /// Whether each read costs a round trip, so that it pays to gather them.
    fn is_remote(&self) -> bool {
        false
    }

    /// Keeps a server from taking this transaction for hung, as an import must that waits for its input.
    fn allow_pauses(&self) -> Stored<()> {
        Ok(())
    }

    /// Returns once the writes are durable. Under [`Access::Append`] so is then the log that it saw, even if it wrote
    /// nothing: a server can show entries that have yet to reach its standby.
    fn commit(self: Box<Self>) -> Result<(), CommitError>;
}
