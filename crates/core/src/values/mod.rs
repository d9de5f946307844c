//! Small values that check themselves when they are made, so that rules never meet a bad one.

/// Gives a type with `Display` and `FromStr` its JSON form, a string, and the schema of that string.
macro_rules! json_as_text {
    ($type:ident, $expected:literal, $schema:tt) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::values::text::deserialize(deserializer, $expected)
            }
        }

        impl schemars::JsonSchema for $type {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}

pub(crate) use json_as_text;

/// The conversions of a newtype around 1 to 128 characters, whose own `new` checks them.
macro_rules! short_text_traits {
    ($type:ident, $what:literal) => {
        impl AsRef<str> for $type {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl std::str::FromStr for $type {
            type Err = $crate::Invalid;

            fn from_str(text: &str) -> Result<Self, $crate::Invalid> {
                Self::new(text)
            }
        }

        impl std::fmt::Display for $type {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(&self.0)
            }
        }

        json_as_text!($type, $what, { "type": "string", "minLength": 1, "maxLength": 128 });
    };
}

mod bounded;
mod caller;
mod counters;
mod hash;
mod id;

mod labels;
mod mark;
mod meta;
mod name;
mod nonce;
mod people;
pub(crate) mod secret;
mod seed;
pub(crate) mod text;
mod time;
mod viewer;

pub use bounded::Bounded;
pub use caller::Caller;
pub use counters::{Position, Version};
pub use hash::{Hash, Head};
pub use id::{Id, IntoId, StreamId};
pub use labels::{Actor, Key};
pub use mark::Mark;
pub use meta::Meta;
pub use name::Name;
pub use nonce::Nonce;
pub use people::{BotName, PlayerId, Role};
pub use secret::Secret;
pub use seed::Seed;
pub use time::Timestamp;
pub use turnlog_json::Invalid;
pub use viewer::{Seat, Viewer};
