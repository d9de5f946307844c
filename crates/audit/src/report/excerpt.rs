use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use turnlog_runtime::{StoredEvent, json};

/// A command, an event or a row, as JSON text. It may hold secrets, so its `Debug` is blank.
///
/// It serializes as the object that it is, or as a string if it is too damaged for that. Its `Display` is safe to
/// print on a terminal.
#[derive(Clone, PartialEq, Eq)]
pub struct Excerpt(pub(crate) String);

impl Excerpt {
    pub(crate) fn of_event(event: &StoredEvent) -> Self {
        let mut text = String::new();
        event.write_json(&mut text);
        Self(text)
    }

    /// The text as it is stored.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

/// `text` with its control characters written as JSON would escape them.
pub(super) fn printable(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            printable.push_str(&format!("\\u{:04x}", u32::from(character)))
        } else {
            printable.push(character)
        }
    }
    printable
}

impl fmt::Display for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(&self.0))
    }
}

impl fmt::Debug for Excerpt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Excerpt(..)")
    }
}

impl Serialize for Excerpt {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Escaped, it stays on one line. Where that spoils it, it was not as turnlog writes JSON.
        let text = printable(&self.0);
        match serde_json::from_str::<&RawValue>(&text) {
            Ok(object) if json::is_object(&self.0) => object.serialize(serializer),
            _ => serializer.serialize_str(&self.0),
        }
    }
}

impl JsonSchema for Excerpt {
    fn schema_name() -> Cow<'static, str> {
        "Excerpt".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": ["object", "string"], "description": "Stored JSON; a string if it is damaged." })
    }
}
