use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a survivor spends an action on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// A move.
    Move,
    /// An attack at close quarters.
    Melee,
    /// An attack from afar.
    Ranged,
    /// A spell.
    Magic,
    /// A search.
    Search,
    /// Anything else.
    Other,
}

/// What a survivor can do in each turn.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Abilities {
    /// How many paid actions.
    pub actions: u32,
    /// The actions that are free once a turn.
    pub free_actions: Vec<Action>,
    /// The extra dice in an attack.
    pub bonus_dice: BonusDice,
}

/// The extra dice that a survivor rolls in an attack.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BonusDice {
    /// At close quarters.
    pub melee: u32,
    /// From afar.
    pub ranged: u32,
}
