use std::sync::Arc;

use serde::{Deserialize, Serialize};
use turnlog_core::{Name, PlayerId};

use super::inventory::Inventory;
use crate::{Abilities, Action, ByLevel, Level};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Survivor {
    pub(crate) name: Name,
    pub(crate) owner: Option<PlayerId>,
    pub(crate) alive: bool,
    pub(crate) wounds: u32,
    pub(crate) experience: u64,
    pub(crate) level: Level,
    pub(crate) special: Option<Name>,
    pub(crate) inventory: Inventory,
    pub(crate) abilities: Abilities,
    pub(super) picks_earned: ByLevel<u32>,
    /// In unlocking order.
    pub(super) skills: Vec<Name>,
    tree: Arc<ByLevel<Vec<Name>>>,
    /// The paid actions used in this turn. Counting these, and not those left, lets a skill that unlocks in the middle
    /// of a turn take effect at once.
    paid_actions_spent: u32,
    free_actions_spent: Vec<Action>,
}

/// The skills at one level of a tree.
pub(crate) struct Branch<'a> {
    pub(crate) level: Level,
    pub(crate) locked: Vec<&'a Name>,
    /// Those earned at this level and not yet used.
    pub(crate) picks: usize,
}

impl Survivor {
    pub(super) fn new(
        name: Name,
        level: Level,
        actions: u32,
        special: Option<Name>,
        tree: ByLevel<Vec<Name>>,
        owner: Option<PlayerId>,
    ) -> Self {
        Self {
            name,
            owner,
            alive: true,
            wounds: 0,
            experience: 0,
            level,
            special,
            inventory: Inventory::default(),
            abilities: Abilities { actions, ..Abilities::default() },
            picks_earned: ByLevel::default(),
            skills: Vec::new(),
            tree: Arc::new(tree),
            paid_actions_spent: 0,
            free_actions_spent: Vec::new(),
        }
    }

    pub(crate) fn has_special(&self, item: &Name) -> bool {
        self.special.as_ref() == Some(item)
    }

    pub(crate) fn actions_left(&self) -> u32 {
        if self.alive { self.abilities.actions.saturating_sub(self.paid_actions_spent) } else { 0 }
    }

    pub(crate) fn free_actions_left(&self) -> impl Iterator<Item = Action> {
        let free_actions = self.abilities.free_actions.iter().copied();
        free_actions.filter(|action| self.alive && !self.free_actions_spent.contains(action))
    }

    /// The tree from yellow to red, for a survivor who has earned these picks in all.
    pub(crate) fn branches(&self, picks_earned: &ByLevel<u32>) -> impl Iterator<Item = Branch<'_>> {
        self.tree.iter().zip(picks_earned.iter()).map(|((level, skills), (_, &earned))| {
            let locked: Vec<_> = skills.iter().filter(|skill| !self.skills.contains(skill)).collect();
            let used = skills.len() - locked.len();
            Branch { level, locked, picks: (earned as usize).saturating_sub(used) }
        })
    }

    /// The skills that a waiting pick can be used on, in tree order.
    pub(crate) fn skill_choices(&self) -> impl Iterator<Item = (Level, &Name)> {
        self.branches(&self.picks_earned).filter(|branch| self.alive && branch.picks > 0).flat_map(Branch::into_locked)
    }

    pub(super) fn learn(&mut self, skill: &Name, abilities: &Abilities) {
        self.skills.push(skill.clone());
        self.abilities.clone_from(abilities);
    }

    pub(super) fn spend(&mut self, free_action: Option<Action>, actions_left: u32) {
        self.free_actions_spent.extend(free_action);
        self.paid_actions_spent = self.abilities.actions.saturating_sub(actions_left);
    }

    pub(super) fn has_acted(&self) -> bool {
        self.paid_actions_spent > 0 || !self.free_actions_spent.is_empty()
    }

    pub(super) fn rest(&mut self) {
        self.paid_actions_spent = 0;
        self.free_actions_spent.clear();
    }
}

impl<'a> Branch<'a> {
    pub(crate) fn into_locked(self) -> impl Iterator<Item = (Level, &'a Name)> {
        self.locked.into_iter().map(move |skill| (self.level, skill))
    }
}
