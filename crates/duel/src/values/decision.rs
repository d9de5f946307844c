use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::Invalid;

/// How a general fights for one round. Each decision beats one other, and is beaten by the third.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// Beats `skill`.
    Attack,
    /// Beats `attack`.
    Defend,
    /// Beats `defend`.
    Skill,
}

impl Decision {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Attack, Self::Defend, Self::Skill];

    /// The decision that beats this one.
    #[must_use]
    pub const fn counter(self) -> Self {
        match self {
            Self::Attack => Self::Defend,
            Self::Defend => Self::Skill,
            Self::Skill => Self::Attack,
        }
    }

    /// Whether this decision beats `other`.
    pub fn beats(self, other: Self) -> bool {
        self == other.counter()
    }
}

impl fmt::Display for Decision {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Attack => "attack",
            Self::Defend => "defend",
            Self::Skill => "skill",
        })
    }
}

impl FromStr for Decision {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        super::one_of(&Self::ALL, text)
    }
}
