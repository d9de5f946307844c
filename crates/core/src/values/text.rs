//! What ids, names and labels have in common.

use std::{borrow::Cow, fmt, marker::PhantomData, str::FromStr};

use serde::de::{self, Deserializer, Visitor};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use crate::Invalid;

const MAX_CHARACTERS: usize = 128;

/// Trims and normalises an id or a name, so that text which looks the same is the same.
pub(super) fn clean<'a>(text: &'a str, what: &str) -> Result<Cow<'a, str>, Invalid> {
    // Every event that is read comes through here, and nearly every id is like this.
    if (1..=MAX_CHARACTERS).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Ok(Cow::Borrowed(text));
    }
    let text = text.trim();
    let text = if text.is_ascii() || is_nfc(text) { Cow::Borrowed(text) } else { Cow::Owned(text.nfc().collect()) };
    check(&text, what)?;
    Ok(text)
}

pub(super) fn check(text: &str, what: &str) -> Result<(), Invalid> {
    let length = text.chars().count();
    if !(1..=MAX_CHARACTERS).contains(&length) {
        return Err(Invalid::new(format!("{what} holds 1 to {MAX_CHARACTERS} characters, not {length}")));
    }
    match text.chars().find(|character| character.is_control()) {
        Some(control) => {
            Err(Invalid::new(format!("{what} cannot hold a control character (U+{:04X})", u32::from(control))))
        }
        None => Ok(()),
    }
}

pub(crate) fn deserialize<'de, T, D>(deserializer: D, expected: &'static str) -> Result<T, D::Error>
where
    T: FromStr<Err = Invalid>,
    D: Deserializer<'de>,
{
    struct Parse<T>(&'static str, PhantomData<T>);

    impl<T: FromStr<Err = Invalid>> Visitor<'_> for Parse<T> {
        type Value = T;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str(self.0)
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
            text.parse().map_err(E::custom)
        }
    }

    deserializer.deserialize_str(Parse(expected, PhantomData))
}

/// Whether `name` is fit to be part of a type, a stream's name or an SQL identifier.
pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}
