use std::fmt;

use serde::de::{self, Expected, Unexpected};
use serde_json::value::RawValue;

use crate::Invalid;

/// Puts serde's complaints into words for people who write JSON, not Rust.
#[derive(Debug, thiserror::Error)]
#[error("{invalid}")]
pub struct Error {
    pub(super) invalid: Invalid,
    /// The field that caused it, if that holds `""`.
    pub(super) blank: Option<Blank>,
}

/// A field that holds `""`, told from all others by where its value lies in memory.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Blank(usize);

impl Blank {
    pub(super) fn of(value: &RawValue) -> Option<Self> {
        (value.get() == r#""""#).then(|| Self(value.get().as_ptr().addr()))
    }
}

impl From<Invalid> for Error {
    fn from(invalid: Invalid) -> Self {
        Self { invalid, blank: None }
    }
}

impl de::Error for Error {
    fn custom<T: fmt::Display>(cause: T) -> Self {
        Invalid::new(cause).into()
    }

    fn invalid_type(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        let found = match found {
            Unexpected::Unit => "null".to_owned(),
            Unexpected::Seq => "a list".to_owned(),
            Unexpected::Map => "an object".to_owned(),
            Unexpected::Str(_) => "text".to_owned(),
            other => other.to_string(),
        };
        Self::custom(format!("expected {}, not {found}", in_plain_words(expected)))
    }

    fn invalid_value(found: Unexpected<'_>, expected: &dyn Expected) -> Self {
        Self::custom(format!("{found} is not allowed; expected {}", in_plain_words(expected)))
    }

    fn invalid_length(length: usize, expected: &dyn Expected) -> Self {
        Self::custom(format!("expected {expected}, not a list of {length}"))
    }

    fn unknown_variant(variant: &str, expected: &'static [&'static str]) -> Self {
        Self::custom(format!("unknown value `{}`; expected one of {}", variant.escape_debug(), quoted(expected)))
    }
}

fn in_plain_words(expected: &dyn Expected) -> String {
    let expected = expected.to_string();
    let range = |low: i128, high: i128| format!("a whole number from {low} to {high}");
    match expected.split_at_checked(1).map(|(sign, bits)| (sign, bits.parse::<u32>())) {
        Some(("u", Ok(bits @ 8..=64))) => range(0, (1 << bits) - 1),
        Some(("i", Ok(bits @ 8..=64))) => range(-(1 << (bits - 1)), (1 << (bits - 1)) - 1),
        _ if expected.starts_with("struct ") || expected == "a map" => "an object".to_owned(),
        _ if expected == "a sequence" => "a list".to_owned(),
        _ => expected,
    }
}

/// Names the one of `known` that `given` is probably a slip for, or else all of them.
pub fn suggestion(given: &str, known: &[&str]) -> String {
    let given: String = given.to_lowercase().chars().take(64).collect();
    let nearest = known.iter().map(|name| (strsim::damerau_levenshtein(&given, name), name)).min();
    match nearest {
        Some((distance, name)) if distance <= name.len().div_ceil(4).min(3) => format!("did you mean `{name}`?"),
        Some(_) => format!("expected one of {}", quoted(known)),
        None => "there are none".to_owned(),
    }
}

pub(super) fn quoted(names: &[&str]) -> String {
    names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ")
}
