//! Reads JSON as people and other languages write it, into the types that clean JSON gives.
//!
//! The type being read says what it wants, so `"100"` becomes a number only where a number is due.

mod error;
mod number;
mod object;
mod source;
mod unset;
mod value;

use serde::de::DeserializeOwned;

pub use error::suggestion;
pub use number::whole_number;
pub use object::Object;
pub use source::Source;
use value::Value;

use crate::Invalid;

/// Like [`from_lenient_json`], for JSON that was cut out of a document, so that errors name no line.
pub fn from_lenient_part<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    let source = Source::new(text, None);
    Value::new(source.parse(text)?, source).read()
}

/// Reads one JSON document the way commands are read.
pub fn from_lenient_json<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    let source = Source::new(text, Some(1));
    Value::new(source.parse(text)?, source).read()
}
