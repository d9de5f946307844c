use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use turnlog_core::Name;

/// The factions that one character is in, and has ever been in.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Memberships {
    /// In joining order.
    current: Vec<Name>,
    ever: BTreeSet<Name>,
}

impl Memberships {
    pub(super) fn join(&mut self, faction: &Name) {
        self.current.push(faction.clone());
        self.ever.insert(faction.clone());
    }

    pub(super) fn leave(&mut self, faction: &Name) {
        self.current.retain(|held| held != faction);
    }

    pub(super) fn current(&self) -> &[Name] {
        &self.current
    }

    /// `faction` as this character spells it, if they are in it now.
    pub(crate) fn held(&self, faction: &Name) -> Option<&Name> {
        self.current.iter().find(|held| *held == faction)
    }

    /// `faction` as this character spells it, if they have ever been in it.
    pub(crate) fn ever_held(&self, faction: &Name) -> Option<&Name> {
        self.ever.get(faction)
    }

    pub(crate) fn ever_joined(&self) -> u32 {
        u32::try_from(self.ever.len()).unwrap_or(u32::MAX)
    }

    /// The first faction that makes the two characters allies.
    pub(crate) fn shared_with(&self, other: &Self) -> Option<&Name> {
        // Each may be in a thousand, so comparing every pair would be slow.
        let theirs: BTreeSet<_> = other.current.iter().collect();
        self.current.iter().find(|faction| theirs.contains(faction))
    }
}
