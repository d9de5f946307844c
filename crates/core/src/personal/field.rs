use std::{borrow::Cow, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{self, DeserializeOwned},
    ser,
};
use serde_json::Value;

use super::{
    given,
    handle::{AS_FIELD, ERASED, IN_WORDS, PersonalHandle},
};

/// A field that belongs to one player, such as a display name, and that is erased when they are forgotten.
///
/// A command brings the value, which is kept beside the log. Rules get only a handle: they can clone it into events, states
/// and rows, and write it into sentences with `{}`, but cannot read it. Whoever is shown those gets the value, or once it is
/// erased `null` and "(erased)". It is public unless it is a `Secret<Personal<T>>`.
///
/// [`Command::whose`](crate::Command::whose) says which player it belongs to.
#[derive(Clone, PartialEq, Eq)]
pub struct Personal<T>(Content<T>);

#[derive(Clone, PartialEq, Eq)]
enum Content<T> {
    Value(T),
    Handle(PersonalHandle),
    Erased,
}

impl<T> Personal<T> {
    /// For a command that is to be submitted. One that a rule makes is stored as plain text, and cannot be erased.
    pub const fn new(value: T) -> Self {
        Self(Content::Value(value))
    }

    /// The value, in a view, an event or a row that was read from a world. There is none once it is erased, nor for rules,
    /// projections and bots.
    pub const fn value(&self) -> Option<&T> {
        match &self.0 {
            Content::Value(value) => Some(value),
            Content::Handle(_) | Content::Erased => None,
        }
    }
}

impl<T> From<T> for Personal<T> {
    fn from(value: T) -> Self {
        Self::new(value)
    }
}

impl<T> fmt::Debug for Personal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Personal(..)")
    }
}

/// The value, or "(erased)". In a rule it writes a handle, which becomes one of those when its sentence is shown.
impl<T: fmt::Display> fmt::Display for Personal<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Content::Value(value) => value.fmt(f),
            Content::Handle(handle) => write!(f, "{IN_WORDS}{handle}"),
            Content::Erased => f.pad(ERASED),
        }
    }
}

impl<T: Serialize> Serialize for Personal<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let handle = match &self.0 {
            Content::Handle(handle) => Some(*handle),
            _ => given::take(self.value()).map_err(ser::Error::custom)?,
        };
        match handle {
            Some(handle) => serializer.collect_str(&format_args!("{AS_FIELD}{handle}")),
            None => self.value().serialize(serializer),
        }
    }
}

impl<'de, T: DeserializeOwned> Deserialize<'de> for Personal<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let json = Value::deserialize(deserializer)?;
        let marked = json.as_str().and_then(|text| text.strip_prefix(AS_FIELD));
        if json.is_null() || marked == Some(ERASED) {
            return Ok(Self(Content::Erased));
        }
        if let Some((handle, "")) = marked.and_then(PersonalHandle::split_off) {
            return Ok(Self(Content::Handle(handle)));
        }
        turnlog_json::from_lenient_part(&json.to_string()).map(Self::new).map_err(de::Error::custom)
    }
}

impl<T: JsonSchema> JsonSchema for Personal<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Personal_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        let mut schema = generator.subschema_for::<T>();
        schema.insert("x-personal".to_owned(), true.into());
        schema
    }
}
