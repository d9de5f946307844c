use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Id, Name};

use crate::{Character, Curve};

/// A [`Character`] as everybody sees it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CharacterView {
    /// Its id.
    pub character: Id<Character>,
    /// False for good once its health has reached 0.
    pub alive: bool,
    /// The health left.
    pub health: u32,
    /// The most that healing can bring it to.
    pub max_health: u32,
    /// From 1 to 10.
    pub level: u32,
    /// How surviving damage earns levels.
    pub curve: Curve,
    /// Its factions, with the latest that it joined last. Each keeps the spelling that this character first gave it.
    pub factions: Vec<Name>,
    /// How many different factions it has ever joined.
    pub factions_joined: u32,
    /// All the damage that it has ever taken and lived through, as the level gap scaled it.
    pub damage_survived: u64,
}

impl CharacterView {
    pub(super) fn of(state: &Character) -> Self {
        Self {
            character: state.id.clone(),
            alive: state.alive,
            health: state.health,
            max_health: state.max_health,
            level: state.level,
            curve: state.curve,
            factions: state.factions.current().to_vec(),
            factions_joined: state.factions.ever_joined(),
            damage_survived: state.damage_survived,
        }
    }
}
