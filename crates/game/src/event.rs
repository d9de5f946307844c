use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Id, Name, PlayerId, Timestamp};

use crate::{Abilities, Action, ByLevel, Game, ItemKind, Level, Slot};

/// What can happen in a [`Game`]. Names are spelled as the game's state spells them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum GameEvent {
    /// The game began, without survivors.
    #[non_exhaustive]
    Started {
        /// Its id.
        game: Id<Game>,
        /// Its first turn.
        turn: u64,
        /// Its first level.
        level: Level,
        /// How long each turn lasts, if there is a limit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        turn_seconds: Option<u32>,
        /// When the first turn ends by itself, if there is a limit.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        deadline: Option<Timestamp>,
    },
    /// A survivor joined, without wounds, experience or equipment.
    #[non_exhaustive]
    SurvivorAdded {
        /// Who joined.
        survivor: Name,
        /// Their first level.
        level: Level,
        /// Their paid actions a turn.
        actions: u32,
        /// The item that they may wear in place of armor.
        special: Option<Name>,
        /// The skills that they can unlock.
        skills: ByLevel<Vec<Name>>,
        /// The player who holds their seat, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        owner: Option<PlayerId>,
    },
    /// A survivor was hurt.
    #[non_exhaustive]
    SurvivorWounded {
        /// Who was hurt.
        survivor: Name,
        /// The wounds dealt, even those past the fatal one.
        wounds: u32,
        /// The wounds that they have now.
        total_wounds: u32,
    },
    /// A survivor died of their wounds.
    #[non_exhaustive]
    SurvivorDied {
        /// Who died.
        survivor: Name,
        /// The level that they had reached.
        level: Level,
    },
    /// A survivor killed zombies.
    #[non_exhaustive]
    ZombiesKilled {
        /// Who killed them.
        survivor: Name,
        /// How many.
        count: u32,
        /// The survivor's experience now.
        experience: u64,
        /// The skill picks that this experience has earned in all, used or not.
        picks_earned: ByLevel<u32>,
    },
    /// A survivor reached the next level.
    #[non_exhaustive]
    SurvivorLeveledUp {
        /// Who reached it.
        survivor: Name,
        /// The new level.
        level: Level,
    },
    /// A survivor gained a skill.
    #[non_exhaustive]
    SkillUnlocked {
        /// Who gained it.
        survivor: Name,
        /// The skill.
        skill: Name,
        /// Where it stands in the skill tree.
        level: Level,
        /// Whether the player chose it. If not, it unlocked by itself.
        chosen: bool,
        /// What the survivor can do in a turn from now on.
        abilities: Abilities,
    },
    /// A survivor acted.
    #[non_exhaustive]
    ActionTaken {
        /// Who acted.
        survivor: Name,
        /// What they did.
        action: Action,
        /// Whether a skill made it free.
        free: bool,
        /// Their paid actions left in this turn.
        actions_left: u32,
        /// The turn.
        turn: u64,
    },
    /// A turn ended, and the living got all their actions back.
    #[non_exhaustive]
    TurnEnded {
        /// The turn that ended.
        turn: u64,
        /// The turn that began.
        next_turn: u64,
        /// When that one ends by itself, unless the game has no clock or its clock rests.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        deadline: Option<Timestamp>,
    },
    /// A survivor picked up an item.
    #[non_exhaustive]
    EquipmentAcquired {
        /// Who picked it up.
        survivor: Name,
        /// The item.
        item: Name,
        /// Its kind.
        kind: ItemKind,
        /// Where it went.
        slot: Slot,
    },
    /// A survivor moved an item to another slot.
    #[non_exhaustive]
    EquipmentMoved {
        /// Who moved it.
        survivor: Name,
        /// The item: the first of that name in `from`.
        item: Name,
        /// Where it was.
        from: Slot,
        /// Where it is now.
        to: Slot,
    },
    /// A survivor gave up an item.
    #[non_exhaustive]
    EquipmentDiscarded {
        /// Who gave it up.
        survivor: Name,
        /// The item: the first of that name in `from`.
        item: Name,
        /// Where it was. Nothing for a new item that found no room.
        from: Option<Slot>,
    },
    /// The highest level among the living rose or dropped.
    #[non_exhaustive]
    LevelChanged {
        /// The game's level now.
        level: Level,
        /// Its level before.
        previous: Level,
    },
    /// The last living survivor died.
    #[non_exhaustive]
    Ended {
        /// The level that the game keeps.
        level: Level,
        /// Its last turn.
        turn: u64,
    },
    /// Something happened while the clock rested, so it runs again.
    #[non_exhaustive]
    ClockResumed {
        /// The turn.
        turn: u64,
        /// When it ends by itself.
        deadline: Timestamp,
    },
}
