//! The readers, on input as it is saved, broken, huge or random.

#![allow(clippy::unwrap_used, reason = "helpers of tests fail by panicking")]

mod broken;
mod limits;
mod random;
mod saved;
mod streaming;

use turnlog_input::{Frame, ReadError};
use turnlog_runtime::Registry;

fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add_rules::<turnlog_character::Rules>();
    registry
}

/// Each frame as `LINE: TEXT`, and each error as its message.
fn shown(items: impl Iterator<Item = Result<Frame, ReadError>>) -> Vec<String> {
    items
        .map(|item| item.map_or_else(|error| error.to_string(), |Frame { line, text }| format!("{line}: {text}")))
        .collect()
}

/// Checks that `actual` has an item for each of `beginnings`, which begins that way.
#[track_caller]
fn assert_begin(actual: &[String], beginnings: &[&str]) {
    let all_match = actual.iter().zip(beginnings).all(|(item, beginning)| item.starts_with(beginning));
    assert!(all_match && actual.len() == beginnings.len(), "expected {beginnings:#?}, got {actual:#?}");
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    "\u{feff}".encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect()
}

fn encodings(text: &str) -> [Vec<u8>; 4] {
    [text.into(), format!("\u{feff}{text}").into(), utf16(text, u16::to_le_bytes), utf16(text, u16::to_be_bytes)]
}
