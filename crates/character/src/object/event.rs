use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Event, Id};

use crate::{Character, Object};

/// What an [`Object`] is good for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ObjectKind {
    /// Characters draw its health for themselves.
    Healing,
    /// It deals a fixed damage, and wears with each use.
    Weapon,
}

/// What can happen to an [`Object`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ObjectEvent {
    /// An object came into the world.
    #[non_exhaustive]
    Created {
        /// The new object.
        object: Id<Object>,
        /// What it is good for.
        kind: ObjectKind,
        /// Its health, which is also its maximum.
        health: u32,
        /// The damage that it deals, if it is a weapon.
        damage: Option<u32>,
    },
    /// A weapon was used in an attack.
    #[non_exhaustive]
    Worn {
        /// The weapon.
        object: Id<Object>,
        /// Who used it.
        character: Id<Character>,
        /// The health that it lost.
        amount: u32,
        /// Its health left.
        health: u32,
    },
    /// Health was drawn from a healing object.
    #[non_exhaustive]
    Drained {
        /// The healing object.
        object: Id<Object>,
        /// Who drew from it.
        character: Id<Character>,
        /// The health that it gave.
        amount: u32,
        /// Its health left.
        health: u32,
    },
    /// An object was struck.
    #[non_exhaustive]
    Damaged {
        /// What was struck.
        object: Id<Object>,
        /// By whom.
        character: Id<Character>,
        /// The damage dealt. It may be more than the health that was left.
        damage: u32,
        /// Its health left.
        health: u32,
    },
    /// An object lost the last of its health.
    #[non_exhaustive]
    Destroyed {
        /// What was destroyed.
        object: Id<Object>,
        /// Who used it up or broke it.
        character: Id<Character>,
    },
}

impl Event for ObjectEvent {
    fn describe(&self) -> String {
        match self {
            Self::Created { object, health, damage: Some(damage), .. } => {
                format!("{object} was created as a weapon with {health} health that deals {damage} damage")
            }
            Self::Created { object, health, .. } => {
                format!("{object} was created as a healing object with {health} health")
            }
            Self::Worn { object, character, health, .. } => {
                format!("{character} attacked with {object}, wearing it down to {health} health")
            }
            Self::Drained { object, character, amount, health } => {
                format!("{object} gave {character} {amount} health, and has {health} left")
            }
            Self::Damaged { object, character, damage, health } => {
                format!("{character} struck {object} for {damage} damage, leaving {health} health")
            }
            Self::Destroyed { object, character } => format!("{object} was destroyed by {character}"),
        }
    }
}
