use serde::Serialize;
use turnlog_core::{Id, Name};

use crate::{Character, Object};

/// Why the Character rules say no. A variant's name in snake case is its code.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Refusal {
    /// The attacker is the target.
    #[error("{character} cannot attack themselves")]
    #[non_exhaustive]
    SelfAttack {
        /// Who tried.
        character: Id<Character>,
    },
    /// The one who acts is dead.
    #[error("{character} is dead and cannot act")]
    #[non_exhaustive]
    CharacterDead {
        /// Who was to act.
        character: Id<Character>,
    },
    /// The target of an attack or a heal is dead.
    #[error("{target} is dead")]
    #[non_exhaustive]
    TargetDead {
        /// The dead character.
        target: Id<Character>,
    },
    /// Allies cannot damage each other.
    #[error("{attacker} and {target} are both in {faction}")]
    #[non_exhaustive]
    TargetIsAlly {
        /// Who attacked.
        attacker: Id<Character>,
        /// Their ally.
        target: Id<Character>,
        /// The first of the attacker's factions that they share.
        faction: Name,
    },
    /// One may heal only oneself and allies.
    #[error("{healer} and {target} share no faction")]
    #[non_exhaustive]
    NotAnAlly {
        /// Who tried to heal.
        healer: Id<Character>,
        /// Who was to be healed.
        target: Id<Character>,
    },
    /// The character has joined as many different factions as one can in a lifetime.
    #[error("{character} has joined {limit} factions, and can join no new one")]
    #[non_exhaustive]
    TooManyFactions {
        /// Who tried to join.
        character: Id<Character>,
        /// How many one can join.
        limit: u32,
    },
    /// An attack named a healing object as its weapon.
    #[error("{object} is not a weapon")]
    #[non_exhaustive]
    NotAWeapon {
        /// The healing object.
        object: Id<Object>,
    },
    /// Health cannot be drawn from a weapon.
    #[error("{object} is not a healing object")]
    #[non_exhaustive]
    NotAHealingObject {
        /// The weapon.
        object: Id<Object>,
    },
    /// The object has no health left.
    #[error("{object} is destroyed")]
    #[non_exhaustive]
    ObjectDestroyed {
        /// The destroyed object.
        object: Id<Object>,
    },
}
