//! The stored format that this release writes.

use turnlog_migrations::POSTGRES;
use turnlog_runtime::store::{StorageErrorKind as Kind, Stored};

use crate::place::WorldSchema;

pub(crate) const FORMAT: u64 = POSTGRES.migrations.len() as u64;

/// The log's indexes, in the order in which readers lock their tables.
pub(crate) const INDEXES: [&str; 2] = ["entries_by_key", "events_by_stream"];

pub(crate) fn require_known(place: &WorldSchema, format: u64) -> Stored<()> {
    if format <= FORMAT {
        return Ok(());
    }
    let cause =
        format!("is from a newer release of turnlog: it has format {format}, and this one knows up to {FORMAT}");
    Err(place.error(Kind::TooNew, cause))
}
