//! What experience earns.

use crate::{ByLevel, Level};

/// The experience at which each level is reached.
const LEVELS: ByLevel<u64> = ByLevel { yellow: 7, orange: 19, red: 43 };

/// The experience at which each skill pick is earned.
const PICKS: ByLevel<&[u64]> = ByLevel { yellow: &[7], orange: &[19, 61], red: &[43, 86, 129] };

/// The levels above `current` that `experience` is enough for, lowest first.
pub(crate) fn levels_reached(current: Level, experience: u64) -> impl Iterator<Item = Level> {
    LEVELS.iter().filter_map(move |(level, &needed)| (level > current && experience >= needed).then_some(level))
}

pub(crate) fn picks_earned(experience: u64) -> ByLevel<u32> {
    let earned = |thresholds: &[u64]| thresholds.iter().map(|&needed| u32::from(experience >= needed)).sum();
    ByLevel { yellow: earned(PICKS.yellow), orange: earned(PICKS.orange), red: earned(PICKS.red) }
}
