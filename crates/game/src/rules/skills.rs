//! The six skills that have effects.

use turnlog_core::Name;

use crate::{Abilities, Action};

pub(crate) const EXTRA_ACTION: &str = "+1 Action";
pub(crate) const MELEE_DIE: &str = "+1 Die (Melee)";
pub(crate) const RANGED_DIE: &str = "+1 Die (Ranged)";
pub(crate) const FREE_MOVE: &str = "+1 Free Move Action";
pub(crate) const FREE_MELEE: &str = "+1 Free Attack (Melee)";
pub(crate) const FREE_RANGED: &str = "+1 Free Attack (Ranged)";

type Effect = fn(&mut Abilities);

const EFFECTS: [(&str, Effect); 6] = [
    (EXTRA_ACTION, |abilities| abilities.actions = abilities.actions.saturating_add(1)),
    (MELEE_DIE, |abilities| abilities.bonus_dice.melee = 1),
    (RANGED_DIE, |abilities| abilities.bonus_dice.ranged = 1),
    (FREE_MOVE, |abilities| abilities.free_actions.push(Action::Move)),
    (FREE_MELEE, |abilities| abilities.free_actions.push(Action::Melee)),
    (FREE_RANGED, |abilities| abilities.free_actions.push(Action::Ranged)),
];

impl Abilities {
    /// These abilities once `skill` is unlocked.
    pub(crate) fn with_skill(&self, skill: &Name) -> Self {
        let mut abilities = self.clone();
        if let Some((_, effect)) = EFFECTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(skill.lowercase())) {
            effect(&mut abilities);
        }
        abilities
    }
}
