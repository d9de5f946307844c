use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Event, Id, Name};

use crate::{Character, Curve, Object};

/// What can happen to a [`Character`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CharacterEvent {
    /// A character came into the world.
    #[non_exhaustive]
    Created {
        /// The new character.
        character: Id<Character>,
        /// The starting level.
        level: u32,
        /// How surviving damage earns levels.
        curve: Curve,
        /// The starting health.
        health: u32,
        /// The most that healing can bring it to.
        max_health: u32,
    },
    /// A character was hit.
    #[non_exhaustive]
    Damaged {
        /// Who was hit.
        character: Id<Character>,
        /// By whom.
        attacker: Id<Character>,
        /// The weapon, if one was used.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        weapon: Option<Id<Object>>,
        /// The damage before the level gap.
        base_damage: u32,
        /// The damage after the level gap. It may be more than the health that was left.
        damage: u32,
        /// The health left.
        health: u32,
        /// The lifetime total of hits that did not kill.
        damage_survived: u64,
    },
    /// A character regained health.
    #[non_exhaustive]
    Healed {
        /// Who was healed.
        character: Id<Character>,
        /// Who acted: an ally, or the same character.
        healer: Id<Character>,
        /// The healing object, if the health was drawn from one.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        object: Option<Id<Object>>,
        /// The health restored, which may be less than was asked for.
        amount: u32,
        /// The health now.
        health: u32,
    },
    /// A character died, for good.
    #[non_exhaustive]
    Died {
        /// Who died.
        character: Id<Character>,
        /// Who dealt the last hit.
        attacker: Id<Character>,
    },
    /// A character gained one level.
    #[non_exhaustive]
    LeveledUp {
        /// Who gained it.
        character: Id<Character>,
        /// The new level.
        level: u32,
        /// The maximum health at that level.
        max_health: u32,
    },
    /// A character joined a faction.
    #[non_exhaustive]
    Joined {
        /// Who joined.
        character: Id<Character>,
        /// The faction, spelled as when this character first joined it.
        faction: Name,
        /// How many different factions the character has ever joined, this one included.
        factions_joined: u32,
    },
    /// A character left a faction.
    #[non_exhaustive]
    Left {
        /// Who left.
        character: Id<Character>,
        /// The faction, spelled as when this character first joined it.
        faction: Name,
    },
}

impl Event for CharacterEvent {
    fn describe(&self) -> String {
        match self {
            Self::Created { character, level, health, .. } => {
                format!("{character} was created at level {level} with {health} health")
            }
            Self::Damaged { character, attacker, weapon, base_damage, damage, health, .. } => {
                let with = weapon.as_ref().map(|weapon| format!(" with {weapon}")).unwrap_or_default();
                let gap = (damage != base_damage).then(|| format!(" ({base_damage} before the level gap)"));
                let gap = gap.unwrap_or_default();
                format!("{attacker} hit {character}{with} for {damage} damage{gap}, leaving {health} health")
            }
            Self::Healed { character, object: Some(object), amount, health, .. } => {
                format!("{character} drew {amount} health from {object}, and now has {health}")
            }
            Self::Healed { character, healer, amount, health, .. } if healer == character => {
                format!("{character} recovered {amount} health, and now has {health}")
            }
            Self::Healed { character, healer, amount, health, .. } => {
                format!("{healer} healed {character} by {amount}, to {health} health")
            }
            Self::Died { character, attacker } => format!("{character} was killed by {attacker}"),
            Self::LeveledUp { character, level, .. } => format!("{character} reached level {level}"),
            Self::Joined { character, faction, .. } => format!("{character} joined {faction}"),
            Self::Left { character, faction } => format!("{character} left {faction}"),
        }
    }
}
