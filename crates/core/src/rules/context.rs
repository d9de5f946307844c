use std::cell::Cell;

use crate::{Caller, Hash, Seed, Timestamp};

/// The time, the chance, the caller and the rules version that a command is decided with. All are kept in its entry.
#[derive(Debug)]
pub struct Context {
    now: Timestamp,
    rules_version: u32,
    seed: Seed,
    caller: Caller,
    seed_used: Cell<bool>,
    draws: Cell<u64>,
}

impl Context {
    /// The engine makes one for each command. Make your own to call a rule directly.
    pub fn new(now: Timestamp, rules_version: u32, seed: Seed) -> Self {
        Self { now, rules_version, seed, caller: Caller::host(), seed_used: Cell::new(false), draws: Cell::new(0) }
    }

    /// As if `caller` had sent the command, and not the host.
    #[must_use]
    pub fn sent_by(self, caller: impl Into<Caller>) -> Self {
        Self { caller: caller.into(), ..self }
    }

    /// Who sent the command. The engine has checked that they may.
    pub fn caller(&self) -> &Caller {
        &self.caller
    }

    /// The entry's time. A clock can jump backwards, so it may be earlier than the last entry's.
    pub fn now(&self) -> Timestamp {
        self.now
    }

    /// The rule set's version: the current one, or during a replay the one that the entry was decided under.
    pub fn rules_version(&self) -> u32 {
        self.rules_version
    }

    /// This entry's entropy, for rules that make their own dice. Whoever learns it can work out this entry's rolls.
    pub fn seed(&self) -> Seed {
        self.seed_used.set(true);
        self.seed
    }

    /// A number from 0 to `sides - 1`, each equally likely. With no sides it is 0.
    ///
    /// Roll only after the last refusal. A refused command is not stored, so its caller could try until the dice suit them.
    pub fn roll(&self, sides: u32) -> u32 {
        u32::try_from(self.below(sides.into())).unwrap_or(0)
    }

    /// Puts `items` into a random order, each order equally likely.
    pub fn shuffle<T>(&self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, usize::try_from(self.below(last as u64 + 1)).unwrap_or(last));
        }
    }

    /// Part of the log's format: old entries replay only as long as this gives the same numbers.
    fn below(&self, bound: u64) -> u64 {
        let bound = bound.max(1);
        // Draws at or above the last multiple of `bound` are thrown away, since they would favour small numbers.
        let fair = u64::MAX - u64::MAX % bound;
        loop {
            let count = self.draws.replace(self.draws.get().wrapping_add(1));
            let hash = Hash::of(&[self.seed().as_bytes(), &count.to_be_bytes()]);
            let draw = hash.as_bytes().first_chunk().copied().map_or(0, u64::from_be_bytes);
            if draw < fair {
                return draw % bound;
            }
        }
    }

    #[doc(hidden)]
    pub fn used_seed(&self) -> Option<Seed> {
        self.seed_used.get().then_some(self.seed)
    }
}
