use std::{
    fmt,
    ops::{Index, IndexMut},
    str::FromStr,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Invalid, Name};

/// One of the two parties to a duel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The challenger.
    Attacker,
    /// The challenged.
    Defender,
}

impl Side {
    /// The attacker, then the defender.
    pub const BOTH: [Self; 2] = [Self::Attacker, Self::Defender];

    /// The other side.
    #[must_use]
    pub const fn opponent(self) -> Self {
        self.pick(Self::Defender, Self::Attacker)
    }

    /// The name of its seat at the duel.
    pub fn seat(self) -> Name {
        Name::literal(self.pick("attacker", "defender"))
    }

    pub(crate) const fn pick<T: Copy>(self, attacker: T, defender: T) -> T {
        match self {
            Self::Attacker => attacker,
            Self::Defender => defender,
        }
    }

    /// As in "the attacker and the defender".
    pub(crate) fn list(sides: &[Self]) -> String {
        sides.iter().map(|side| format!("the {side}")).collect::<Vec<_>>().join(" and ")
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.pick("attacker", "defender"))
    }
}

impl FromStr for Side {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        super::one_of(&Self::BOTH, text)
    }
}

/// One value for each side.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Pair<T> {
    pub(crate) attacker: T,
    pub(crate) defender: T,
}

impl<T> Pair<T> {
    pub(crate) fn from_fn(mut value_for: impl FnMut(Side) -> T) -> Self {
        Self { attacker: value_for(Side::Attacker), defender: value_for(Side::Defender) }
    }
}

impl<T: Clone> Pair<T> {
    pub(crate) fn cloned(attacker: &T, defender: &T) -> Self {
        Self { attacker: attacker.clone(), defender: defender.clone() }
    }
}

impl<T> Index<Side> for Pair<T> {
    type Output = T;

    fn index(&self, side: Side) -> &T {
        side.pick(&self.attacker, &self.defender)
    }
}

impl<T> IndexMut<Side> for Pair<T> {
    fn index_mut(&mut self, side: Side) -> &mut T {
        match side {
            Side::Attacker => &mut self.attacker,
            Side::Defender => &mut self.defender,
        }
    }
}
