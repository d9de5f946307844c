//! How levels are earned, and what they are worth.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Character, CharacterEvent};

pub(crate) const MAX_LEVEL: u32 = 10;
pub(crate) const STARTING_HEALTH: u32 = 1000;

const VETERAN_LEVEL: u32 = 6;
const VETERAN_HEALTH: u32 = 1500;
const FACTIONS_PER_LEVEL: u32 = 3;
const LEVEL_GAP: u32 = 5;

/// How much damage a character must survive for each level.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Curve {
    /// 1000 for level 2, and 2000 more for each level after it.
    #[default]
    Steady,
    /// 1000 for level 2, 2000 more for level 3, 3000 more for level 4, and so on.
    Rising,
}

impl Curve {
    fn level_by_damage(self, survived: u64) -> u32 {
        let thresholds = match self {
            Self::Steady => [1000, 3000, 5000, 7000, 9000, 11_000, 13_000, 15_000, 17_000],
            Self::Rising => [1000, 3000, 6000, 10_000, 15_000, 21_000, 28_000, 36_000, 45_000],
        };
        (2..=MAX_LEVEL)
            .zip(thresholds)
            .take_while(|&(_, needed)| needed <= survived)
            .last()
            .map_or(1, |(level, _)| level)
    }
}

pub(crate) fn max_health_at(level: u32) -> u32 {
    if level >= VETERAN_LEVEL { VETERAN_HEALTH } else { STARTING_HEALTH }
}

/// What `target` takes when `attacker` deals `damage`.
pub(crate) fn after_level_gap(damage: u32, attacker: &Character, target: &Character) -> u32 {
    if target.level.saturating_sub(attacker.level) >= LEVEL_GAP {
        damage / 2
    } else if attacker.level.saturating_sub(target.level) >= LEVEL_GAP {
        damage.saturating_add(damage / 2)
    } else {
        damage
    }
}

impl Character {
    /// The levels gained by having survived this much damage in all.
    pub(crate) fn levels_for_damage(&self, survived: u64) -> impl Iterator<Item = CharacterEvent> {
        self.rise_to(self.curve.level_by_damage(survived))
    }

    /// The levels gained by having joined this many different factions.
    pub(crate) fn levels_for_factions(&self, joined: u32) -> impl Iterator<Item = CharacterEvent> {
        self.rise_to(1 + joined / FACTIONS_PER_LEVEL)
    }

    fn rise_to(&self, earned: u32) -> impl Iterator<Item = CharacterEvent> {
        (self.level.saturating_add(1)..=earned.min(MAX_LEVEL)).map(|level| CharacterEvent::LeveledUp {
            character: self.id.clone(),
            level,
            max_health: max_health_at(level),
        })
    }
}
