//! The entries that forget a player, as the stores, the audit and transfers know them. The `turnlog` crate has their rules.

use turnlog_core::{PlayerId, StreamId};

use crate::Entry;

/// The engine's own rule sets, each with one kind of stream of the same name. An erasure has an event in both.
pub const TOKEN_RULES: &str = "_tokens";
pub const ERASURE_RULES: &str = "_personal";
pub const ERASURE_COMMAND: &str = "_personal.forget";
pub const ERASURES_ID: &str = "erasures";

/// The one stream that has an event for each erasure.
pub fn erasures_stream() -> StreamId {
    StreamId::from_stored(&format!("{ERASURE_RULES}/{ERASURES_ID}"))
}

/// The player whom `entry` forgets, if it is an erasure.
pub fn forgotten_by(entry: &Entry) -> Option<PlayerId> {
    let revocation = entry.events.first().filter(|_| entry.command_type() == ERASURE_COMMAND)?;
    revocation.stream.id().parse().ok()
}
