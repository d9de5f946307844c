//! Reads JSON as people write it, and handles stored JSON as text. It knows nothing of rules or logs.
//!
//! Only [`Invalid`] is public API, by way of the `turnlog` crate. The rest may change in any release.

#![allow(missing_docs, reason = "names say enough where no promise is made")]
#![allow(missing_debug_implementations, reason = "input may hold secrets")]

pub mod introspect;
mod invalid;
mod lenient;
mod text;

pub use invalid::Invalid;
pub use lenient::{Object, Source, from_lenient_json, from_lenient_part, suggestion, whole_number};
pub use text::{
    MAX_COMMAND_BYTES, MAX_NESTING, Members, Strings, Text, check_limits, compact, is_object, misfit, push_string,
    too_deep, too_long,
};
