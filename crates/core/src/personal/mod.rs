//! Values that belong to a player, and that are kept beside the log so that they can be erased.
//!
//! A command's values are taken out as it is read. From then on there are only handles: in the log, in states, in snapshots
//! and in rows. They are replaced by their values in JSON that is about to be shown.

#![allow(missing_docs, reason = "only `Personal` is public API")]

mod field;
mod given;
mod handle;
mod shown;

pub use field::Personal;
pub use given::take_values;
pub use handle::{OwnerTag, PersonalHandle, handles_in, has_handles, replace_handles};
pub use shown::PersonalValues;
pub(crate) use shown::{with_nulls, with_stand_ins};
