use std::{fmt, str::FromStr};

use serde::Serialize;
use serde_json::value::RawValue;
use turnlog_json as json;

use crate::Invalid;

/// The caller's own JSON object, kept with an entry. Rules never see it.
///
/// Only white space is dropped, so numbers keep every digit and keys keep their order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Meta(String);

impl Meta {
    /// Serializes `value`, which must become a JSON object.
    pub fn new(value: &impl Serialize) -> Result<Self, Invalid> {
        serde_json::to_string(value).map_err(Invalid::new)?.parse()
    }

    /// The object as compact JSON.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Meta {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        // It stands one level down in its command.
        json::check_limits(text, 1)?;
        let value: &RawValue = serde_json::from_str(text).map_err(Invalid::new)?;
        if !value.get().starts_with('{') {
            return Err(Invalid::new("expected a JSON object"));
        }
        Ok(Self(json::compact(value.get())))
    }
}

impl fmt::Display for Meta {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
