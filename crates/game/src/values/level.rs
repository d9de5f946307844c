use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How far a survivor or a game has come. Levels compare from `Blue` up, and display with a capital, as in "Yellow".
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Level {
    /// Up to 6 experience.
    Blue = 1,
    /// From 7 experience.
    Yellow,
    /// From 19 experience.
    Orange,
    /// From 43 experience.
    Red,
}

impl Level {
    /// Its place among the levels: 1 for blue to 4 for red.
    pub const fn rank(self) -> u32 {
        self as u32
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Blue => "Blue",
            Self::Yellow => "Yellow",
            Self::Orange => "Orange",
            Self::Red => "Red",
        })
    }
}

/// One value for each level that has skills.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ByLevel<T> {
    /// At yellow.
    pub yellow: T,
    /// At orange.
    pub orange: T,
    /// At red.
    pub red: T,
}

impl<T> ByLevel<T> {
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Level, &T)> {
        [(Level::Yellow, &self.yellow), (Level::Orange, &self.orange), (Level::Red, &self.red)].into_iter()
    }
}
