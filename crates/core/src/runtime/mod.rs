//! What turnlog's own crates share: the stored format, the stores' trait, and rules with their types erased.
//!
//! None of this is public API. It may change in any release.

#![allow(missing_docs, reason = "names say enough where no promise is made")]

pub mod cells;
mod command_type;
mod decision;
mod entry;
mod introspect;
pub mod json;
mod kind;
mod lenient;
mod projector;
mod registry;
mod request;
mod row_changes;
mod select;
mod slot;
pub mod store;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use cells::{Cell, ColumnType};
pub use command_type::{CommandType, ReadyCommand};
pub use decision::{Halt, Proposal, States};
pub use entry::{Entry, LoggedEvent, StoredEvent};
pub use kind::{AnyEvent, AnyState, Kind};
pub use lenient::{from_lenient_json, suggestion};
pub use projector::{Batch, Projector, RowSource, TableType, Wanted};
pub use registry::{Registry, family};
pub use request::Request;
pub use row_changes::{CellRef, Packed, RowChanges};
pub use select::{Comparison, Condition, Select};
pub use slot::{Slot, Snapshot};

/// Whether `name` is fit to be part of a type, a stream's name or an SQL identifier.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

/// Runs a user's code, and turns its panic into a message, so that it fails alone.
pub fn contain<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| {
        let message = panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str));
        format!("it panicked: {}", message.unwrap_or("no message"))
    })
}
