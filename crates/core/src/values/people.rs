//! The names of those who send commands.

use std::sync::Arc;

use super::text;
use crate::Invalid;

macro_rules! identifier {
    ($(#[$doc:meta])* $type:ident, $what:literal) => {
        $(#[$doc])*
        ///
        /// Like an [`Id`](crate::Id) it is case-sensitive, trimmed and NFC-normalised, and holds 1 to 128 characters, none a
        /// control character.
        #[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $type(Arc<str>);

        impl $type {
            /// Checks and cleans `text`.
            pub fn new(text: impl AsRef<str>) -> Result<Self, Invalid> {
                Ok(Self(text::clean(text.as_ref(), $what)?.into()))
            }

            /// The text.
            pub fn as_str(&self) -> &str {
                &self.0
            }
        }

        short_text_traits!($type, $what);
    };
}

identifier! {
    /// A person's lasting, opaque id. The log keeps it for good, so it should be no name or e-mail address.
    PlayerId, "a player's id"
}

identifier! {
    /// What a member of staff is trusted with, such as `support`.
    Role, "a role"
}

identifier! {
    /// What a program calls one of its bots.
    BotName, "a bot's name"
}

impl BotName {
    /// The bot that every program has, which picks any move that does not concede.
    pub fn random() -> Self {
        Self::literal("random")
    }

    /// A name that the rules themselves spell out. It is taken as it is, so it must be clean already.
    pub fn literal(name: &'static str) -> Self {
        debug_assert!(Self::new(name).is_ok_and(|clean| clean.as_str() == name), "{name:?} is no clean name");
        Self(name.into())
    }
}
