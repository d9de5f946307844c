//! The two commands that fight. They differ only in how far they go.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loader, Senders};

use super::arena::Arena;
use crate::{Duel, Refusal, Rules, values::field};

macro_rules! fighting_command {
    ($(#[$doc:meta])* $name:ident, $type:literal, at_most $turns:expr) => {
        $(#[$doc])*
        #[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// The duel.
            duel: Id<Duel>,
            /// Whether a player who has not chosen takes the general's default at once.
            #[serde(default)]
            auto: bool,
        }

        impl $name {
            /// Fights on in `duel`, unless a player has still to choose and has time left.
            pub fn new(duel: impl IntoId<Duel>) -> Result<Self, Invalid> {
                Ok(Self::at(field("duel", duel.into_id())?))
            }

            pub(crate) fn at(duel: Id<Duel>) -> Self {
                Self { duel, auto: false }
            }

            /// Whether a player who has not chosen takes the general's default at once.
            #[must_use]
            pub fn auto(self, auto: bool) -> Self {
                Self { auto, ..self }
            }
        }

        impl Command for $name {
            const TYPE: &'static str = $type;
            type Rules = Rules;
            type Scene = Arena;

            fn load(&self, streams: &Loader<'_>) -> Result<Arena, LoadError> {
                Arena::load(&self.duel, streams)
            }

            fn decide(&self, arena: &Arena, context: &Context) -> Result<Changes, Refusal> {
                arena.fight($turns, context.now(), self.auto)
            }

            fn senders(&self, _: u32) -> Senders {
                if self.auto {
                    return Senders::host();
                }
                // The last turn changes the troops too.
                Senders::any_seat(&self.duel).beyond_the_match()
            }
        }
    };
}

fighting_command! {
    /// `duel.turn`: fights one turn.
    Turn, "duel.turn", at_most 1
}

fighting_command! {
    /// `duel.play`: fights on to the ending, but stops where a player has to choose, unless `auto` is set.
    Play, "duel.play", at_most u32::MAX
}
