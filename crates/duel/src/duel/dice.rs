//! Dice that a player can check with `sha256sum`. The text that is hashed is part of the contract.

use turnlog_core::{Hash, Seed};

use crate::{Side, Stance, values::Pair};

/// What a duel publishes in place of its seed.
pub(crate) fn commitment_to(seed: &Seed) -> Hash {
    Hash::of(&[seed.to_hex().as_bytes()])
}

/// What a roll decides.
#[derive(Clone, Copy)]
pub(super) enum Roll {
    AttackerFirst,
    Hit(Side),
    Critical(Side),
    Capture,
    Elimination,
}

impl Roll {
    fn number(self) -> u8 {
        match self {
            Self::AttackerFirst => 0,
            Self::Hit(side) => side.pick(1, 3),
            Self::Critical(side) => side.pick(2, 4),
            Self::Capture => 5,
            Self::Elimination => 6,
        }
    }
}

/// The dice of one turn. They hold the seed as text, and so have no `Debug`.
pub(super) struct Dice(String);

impl Dice {
    pub(super) fn new(seed: &Seed, stances: Option<&Pair<Stance>>, turn: u32) -> Self {
        let Pair { attacker, defender } = Pair::from_fn(|side| stances.map_or("", |both| both[side].nonce.as_str()));
        Self(format!("{}:{attacker}:{defender}:{turn}:", seed.to_hex()))
    }

    pub(super) fn succeeds(&self, roll: Roll, percent: u32) -> bool {
        self.roll(roll) < percent.into()
    }

    fn roll(&self, roll: Roll) -> u64 {
        let hash = Hash::of(&[self.0.as_bytes(), &[b'0' + roll.number()]]);
        hash.as_bytes().first_chunk().copied().map_or(0, u64::from_be_bytes) % 100
    }
}
