use std::fmt;

use schemars::JsonSchema;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{self, IntoDeserializer, Unexpected, Visitor},
};
use turnlog_game::Level;

/// A level as its own rules count it. It displays as it stands in JSON: `yellow`, or `3`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum LevelValue {
    /// The level of a game or a survivor.
    Color(Level),
    /// The level of a character.
    Number(u32),
}

impl LevelValue {
    pub(crate) fn rank(self) -> u32 {
        match self {
            Self::Color(level) => level.rank(),
            Self::Number(level) => level,
        }
    }
}

impl fmt::Display for LevelValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Color(level) => f.pad(&level.to_string().to_lowercase()),
            Self::Number(level) => level.fmt(f),
        }
    }
}

impl<'de> Deserialize<'de> for LevelValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ColorOrNumber)
    }
}

struct ColorOrNumber;

impl Visitor<'_> for ColorOrNumber {
    type Value = LevelValue;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a level: a colour or a whole number")
    }

    fn visit_u64<E: de::Error>(self, level: u64) -> Result<LevelValue, E> {
        level.try_into().map(LevelValue::Number).map_err(|_| E::invalid_value(Unexpected::Unsigned(level), &self))
    }

    /// The column is text, so a number comes back from the table as its digits.
    fn visit_str<E: de::Error>(self, level: &str) -> Result<LevelValue, E> {
        match level.parse() {
            Ok(number) => Ok(LevelValue::Number(number)),
            Err(_) => Level::deserialize(level.into_deserializer()).map(LevelValue::Color),
        }
    }
}
