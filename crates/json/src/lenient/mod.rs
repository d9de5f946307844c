//! Reads JSON as people and other languages write it, into the types that clean JSON gives.
//!
//! The type being read says what it wants, so `"100"` becomes a number only where a number is due.

mod error;
mod number;
mod object;
mod value;

use serde::de::DeserializeOwned;

pub use error::suggestion;
pub use object::Object;
use value::Value;

use crate::Invalid;

/// Reads one JSON document the way commands are read.
pub fn from_lenient_json<T: DeserializeOwned>(text: &str) -> Result<T, Invalid> {
    let source = Source::new(text, Some(1));
    Value::new(source.parse(text)?, source).read()
}

/// The text that values are cut from, so that each can tell its line.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    text: &'a str,
    /// Nothing if the text was never seen by a person.
    first_line: Option<u64>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, first_line: Option<u64>) -> Self {
        Self { text, first_line }
    }

    fn parse<T: serde::Deserialize<'a>>(self, part: &'a str) -> Result<T, Invalid> {
        serde_json::from_str(part).map_err(|error| {
            let message = error.to_string();
            let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
            let invalid = match error.is_data() {
                true => Invalid::new("expected a JSON object"),
                false => Invalid::new(format!("not valid JSON: {cause}")),
            };
            self.place(invalid, part, error.line().saturating_sub(1))
        })
    }

    /// Puts `invalid` on the line that is `lines_down` from where `part` begins.
    fn place(self, invalid: Invalid, part: &str, lines_down: usize) -> Invalid {
        let Some(first_line) = self.first_line else { return invalid };
        let offset = part.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let lines_before = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        invalid.on_line(first_line.saturating_add((lines_before + lines_down) as u64))
    }
}
