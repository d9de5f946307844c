use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::Bounded;

pub type Die = u32;
const WILD: Die = 1;

/// The claim that at least `count` dice show `face` or are wild. A higher bid has a higher count, or else a higher face.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Bid {
    pub count: Bounded<1, 30>,
    pub face: Bounded<2, 6>,
}

impl Bid {
    /// Every bid on this many dice, lowest first.
    pub fn all(dice: u32) -> impl Iterator<Item = Self> {
        let faces = || (2..=6).flat_map(Bounded::new);
        (1..=dice).flat_map(Bounded::new).flat_map(move |count| faces().map(move |face| Self { count, face }))
    }

    /// How many of `dice` count towards it.
    pub fn found_in<'a>(self, dice: impl IntoIterator<Item = &'a Die>) -> u32 {
        dice.into_iter().filter(|die| **die == self.face.get() || **die == WILD).count() as u32
    }
}

impl fmt::Display for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} × {}", self.count, self.face)
    }
}
