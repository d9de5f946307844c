use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Bounded, Invalid};

use super::field;

/// Keeps each number's field, range, default and builder method on one line.
macro_rules! tuning {
    ($($(#[$doc:meta])* $name:ident: $min:literal..=$max:literal = $default:literal,)*) => {
        /// The numbers that a duel is fought by. `duel.started` records them all, so a new default changes no old duel.
        ///
        /// ```
        /// # use turnlog_duel::Tuning;
        /// let tuning = Tuning::default().health(200)?.decide_first(true);
        /// assert_eq!(tuning.health.get(), 200);
        /// assert!(tuning.hit_percent(96).is_err());
        /// # Ok::<(), turnlog_core::Invalid>(())
        /// ```
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
        #[serde(default, deny_unknown_fields)]
        #[schemars(description = "The numbers that a duel is fought by.")]
        #[non_exhaustive]
        pub struct Tuning {
            $($(#[$doc])* pub $name: Bounded<$min, $max>,)*
            /// Whether decisions are also asked for before the first turn.
            pub decide_first: bool,
        }

        impl Default for Tuning {
            fn default() -> Self {
                Self { $($name: Bounded::of::<$default>(),)* decide_first: false }
            }
        }

        impl Tuning {$(
            $(#[$doc])*
            #[doc = concat!("From ", $min, " to ", $max, "; by default ", $default, ".")]
            pub fn $name(self, value: u32) -> Result<Self, Invalid> {
                Ok(Self { $name: field(stringify!($name), Bounded::new(value))?, ..self })
            }
        )*}
    };
}

tuning! {
    /// Each general's health at the start.
    health: 1..=100_000 = 100,
    /// The damage of a hit between generals of equal strength.
    base_damage: 1..=10_000 = 10,
    /// The chance of a hit between generals of equal strength.
    hit_percent: 30..=95 = 80,
    /// The chance that such a hit is critical.
    critical_percent: 0..=30 = 10,
    /// After this many turns the duel is a draw.
    max_turns: 1..=500 = 50,
    /// Decisions are asked for after every so many turns.
    decide_every: 1..=500 = 3,
    /// The share of its damage that the side with the winning decision deals.
    counter_percent: 0..=1000 = 150,
    /// The share of its damage that the side with the beaten decision deals.
    countered_percent: 0..=1000 = 80,
    /// The chance that the losing general is captured.
    capture_percent: 0..=100 = 30,
    /// The chance that the losing troop is eliminated.
    eliminate_percent: 0..=100 = 20,
    /// The morale that the winner gains and the loser loses.
    morale_swing: 0..=100 = 20,
}

impl Tuning {
    /// Whether decisions are also asked for before the first turn, so that nonces cover every roll. By default not.
    #[must_use]
    pub fn decide_first(self, decide_first: bool) -> Self {
        Self { decide_first, ..self }
    }
}
