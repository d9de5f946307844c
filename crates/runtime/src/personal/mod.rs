//! Personal values on their way into the store and out of it.

mod erasure;
mod keeping;
mod showing;
mod value;

pub use erasure::{ERASURE_COMMAND, ERASURE_RULES, ERASURES_ID, TOKEN_RULES, erasures_stream, forgotten_by};
pub use keeping::Kept;
pub use value::PersonalValue;
