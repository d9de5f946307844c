use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Id, Name, PlayerId, Timestamp};

use super::Survivor;
use crate::{Action, BonusDice, Game, ItemKind, Level, Slot};

/// Where a [`Game`] stands. It has no secrets, so every viewer sees the same.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct GameView {
    /// Its id.
    pub game: Id<Game>,
    /// The level of its highest living survivor, or the one it had before the last of them died.
    pub level: Level,
    /// Whether its last living survivor has died.
    pub ended: bool,
    /// The turn, counted from 1.
    pub turn: u64,
    /// How long each turn lasts, if there is a limit.
    pub turn_seconds: Option<u32>,
    /// When this turn ends by itself, while the clock runs.
    pub deadline: Option<Timestamp>,
    /// The living and the dead, in joining order.
    pub survivors: Vec<SurvivorView>,
}

/// Where one survivor stands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct SurvivorView {
    /// The name, as it was spelled on joining.
    pub name: Name,
    /// The player who holds their seat, if any.
    pub owner: Option<PlayerId>,
    /// Whether they live.
    pub alive: bool,
    /// Their wounds. The second is fatal.
    pub wounds: u32,
    /// One for each zombie killed.
    pub experience: u64,
    /// The level that their experience gives.
    pub level: Level,
    /// Paid actions a turn.
    pub actions: u32,
    /// Paid actions left in this turn. The dead have none.
    pub actions_left: u32,
    /// The actions that are still free in this turn. The dead have none.
    pub free_actions_left: Vec<Action>,
    /// What the left hand holds.
    pub left_hand: Option<Name>,
    /// What the right hand holds.
    pub right_hand: Option<Name>,
    /// What they wear.
    pub body: Option<Name>,
    /// The items in the backpack, in the order they entered it.
    pub backpack: Vec<Name>,
    /// The kinds of those items, in the same order.
    #[serde(default)]
    pub backpack_kinds: Vec<ItemKind>,
    /// The item that they may wear in place of armor.
    pub special: Option<Name>,
    /// Their skills, in unlocking order.
    pub skills: Vec<Name>,
    /// The skills that they can choose now, in tree order.
    pub skill_choices: Vec<Name>,
    /// The extra dice that their skills give.
    pub bonus_dice: BonusDice,
}

impl GameView {
    /// The survivor of that name, in any letter case.
    pub fn survivor(&self, name: impl AsRef<str>) -> Option<&SurvivorView> {
        let name = Name::new(name).ok()?;
        self.survivors.iter().find(|survivor| survivor.name == name)
    }

    pub(super) fn of(game: &Game) -> Self {
        let survivors = game.survivors().map(SurvivorView::of).collect();
        Self {
            game: game.id.clone(),
            level: game.level,
            ended: game.ended,
            turn: game.turn,
            turn_seconds: game.turn_seconds,
            deadline: game.deadline,
            survivors,
        }
    }
}

impl SurvivorView {
    fn of(survivor: &Survivor) -> Self {
        let names_in = |slot| survivor.inventory.items_in(slot).map(|item| item.name.clone());
        Self {
            name: survivor.name.clone(),
            owner: survivor.owner.clone(),
            alive: survivor.alive,
            wounds: survivor.wounds,
            experience: survivor.experience,
            level: survivor.level,
            actions: survivor.abilities.actions,
            actions_left: survivor.actions_left(),
            free_actions_left: survivor.free_actions_left().collect(),
            left_hand: names_in(Slot::LeftHand).next(),
            right_hand: names_in(Slot::RightHand).next(),
            body: names_in(Slot::Body).next(),
            backpack: names_in(Slot::Backpack).collect(),
            backpack_kinds: survivor.inventory.items_in(Slot::Backpack).map(|item| item.kind).collect(),
            special: survivor.special.clone(),
            skills: survivor.skills.clone(),
            skill_choices: survivor.skill_choices().map(|(_, skill)| skill.clone()).collect(),
            bonus_dice: survivor.abilities.bonus_dice,
        }
    }
}
