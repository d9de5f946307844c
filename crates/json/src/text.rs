//! Work on JSON as text, where parsing it into values would lose digits or order.

use std::{borrow::Cow, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{MapAccess, Visitor},
};
use serde_json::{error::Category, value::RawValue};

use crate::Invalid;

/// The most bytes that one command may take as JSON.
pub const MAX_COMMAND_BYTES: usize = 64 * 1024;

/// How deep the objects and arrays of one command may nest.
pub const MAX_NESTING: usize = 32;

/// The error for a command past [`MAX_COMMAND_BYTES`].
pub fn too_long() -> Invalid {
    Invalid::too_large(format!("the command is longer than {} KiB", MAX_COMMAND_BYTES / 1024))
}

/// The error for a command past [`MAX_NESTING`].
pub fn too_deep() -> Invalid {
    Invalid::too_large(format!("the command nests deeper than {MAX_NESTING} levels"))
}

/// Tells, byte by byte, what lies outside JSON's strings.
#[derive(Debug, Default)]
pub struct Strings {
    inside: bool,
    escaped: bool,
}

impl Strings {
    /// Whether `byte` is outside every string. A string's quotes belong to it.
    pub fn is_outside(&mut self, byte: u8) -> bool {
        let was_inside = self.inside;
        if !std::mem::take(&mut self.escaped) {
            self.inside ^= byte == b'"';
            self.escaped = was_inside && byte == b'\\';
        }
        !was_inside && !self.inside
    }
}

/// Checks the size and nesting of `text`, which itself stands `depth` levels down in a command.
pub fn check_limits(text: &str, mut depth: usize) -> Result<(), Invalid> {
    if text.len() > MAX_COMMAND_BYTES {
        return Err(too_long());
    }
    let mut strings = Strings::default();
    for byte in text.bytes().filter(|&byte| strings.is_outside(byte)) {
        match byte {
            b'{' | b'[' if depth >= MAX_NESTING => return Err(too_deep()),
            b'{' | b'[' => depth += 1,
            b'}' | b']' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}

/// Valid JSON without the white space between its tokens.
pub fn compact(text: &str) -> String {
    let mut strings = Strings::default();
    let is_kept = |&character: &char| match u8::try_from(character) {
        Ok(byte) => !(strings.is_outside(byte) && byte.is_ascii_whitespace()),
        Err(_) => true,
    };
    text.chars().filter(is_kept).collect()
}

/// Whether `text` is one JSON object and nothing else.
pub fn is_object(text: &str) -> bool {
    text.starts_with('{') && text.ends_with('}') && serde_json::from_str::<&RawValue>(text).is_ok()
}

/// Appends `text` as a JSON string. This is part of the log's format, so it does not rely on a library's choices.
pub fn push_string(json: &mut String, text: &str) {
    json.push('"');
    if text.bytes().any(|byte| matches!(byte, b'"' | b'\\' | ..0x20)) {
        for character in text.chars() {
            match character {
                '"' | '\\' => json.extend(['\\', character]),
                ..'\x20' => json.push_str(&format!("\\u{:04x}", u32::from(character))),
                _ => json.push(character),
            }
        }
    } else {
        json.push_str(text);
    }
    json.push('"');
}

/// Why stored JSON does not fit its type. Serde's own message would quote the value, which may be a secret.
pub fn misfit(error: &serde_json::Error) -> String {
    let message = error.to_string();
    match error.classify() {
        Category::Data if message.starts_with("missing field") => message,
        Category::Data => format!("the value near byte {} does not fit its type", error.column()),
        _ => format!("it is not JSON: {message}"),
    }
}

/// The members of a JSON object in their order, repeated ones too, with their values left as text.
#[derive(Debug)]
pub struct Members<'a>(pub Vec<(Cow<'a, str>, &'a RawValue)>);

/// A JSON string, borrowed unless it holds an escape.
#[derive(Debug, Deserialize)]
pub struct Text<'a>(#[serde(borrow)] pub Cow<'a, str>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Collect;

        impl<'de> Visitor<'de> for Collect {
            type Value = Members<'de>;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a JSON object")
            }

            fn visit_map<M: MapAccess<'de>>(self, mut map: M) -> Result<Self::Value, M::Error> {
                let mut members = Vec::with_capacity(8);
                while let Some((Text(name), value)) = map.next_entry()? {
                    members.push((name, value));
                }
                Ok(Members(members))
            }
        }

        deserializer.deserialize_map(Collect)
    }
}
