//! What a caller says about a command, beside the command itself.

use super::text;
use crate::Invalid;

macro_rules! label {
    ($(#[$doc:meta])* $type:ident, $what:literal) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(String);

        impl $type {
            /// Takes 1 to 128 characters, none a control character, exactly as they are.
            pub fn new(text: impl AsRef<str>) -> Result<Self, Invalid> {
                text::check(text.as_ref(), $what)?;
                Ok(Self(text.as_ref().to_owned()))
            }

            /// The text as it was given.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        short_text_traits!($type, $what);
    };
}

label! {
    /// An idempotency key: a command sent again under its key takes effect only once, for the life of the world.
    Key, "a key"
}

label! {
    /// Who asked for a command, for the audit trail.
    Actor, "an actor"
}
