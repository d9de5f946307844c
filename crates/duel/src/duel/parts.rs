//! What a duel's events are made of.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Id, Name, PlayerId};

use crate::{Decision, General, Nonce, Side, Troop};

/// Who fights for one side.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Duelist {
    /// The troop.
    pub troop: Id<Troop>,
    /// Its force.
    pub force: Name,
    /// Its general.
    pub general: General,
    /// Whether a player makes its decisions.
    pub player: bool,
    /// The player who holds its seat, if it has an owner.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub owner: Option<PlayerId>,
}

/// Where a duel's seed came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SeedSource {
    /// The operating system's entropy.
    System,
    /// The command that started the duel.
    Given,
}

/// One side's revealed decision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stance {
    /// The side's general.
    pub general: Name,
    /// The decision.
    pub decision: Decision,
    /// How it came about.
    pub origin: Origin,
    /// The player's share in the dice, or empty.
    pub nonce: Nonce,
    /// The share of its damage that this side deals while the decision holds.
    pub percent: u32,
}

/// How a decision came about. All but a chosen one are the general's default.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Origin {
    /// The player chose it.
    Chosen,
    /// The side has no player.
    Default,
    /// The player let the deadline pass.
    TimedOut,
    /// The turn was fought with `auto` before the player had chosen.
    Forced,
}

/// One general's stroke at the other.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Blow {
    /// The side that struck.
    pub side: Side,
    /// Its general.
    pub striker: Name,
    /// The other general.
    pub target: Name,
    /// Whether it landed.
    pub outcome: BlowOutcome,
    /// Its whole damage, which may be more than the target had left. 0 for a miss.
    pub damage: u32,
    /// What the target has left.
    pub target_health: u32,
}

/// Whether a blow landed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BlowOutcome {
    /// It did not.
    Miss,
    /// It did.
    Hit,
    /// It did, for double damage.
    Critical,
}

/// How a duel ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DuelResult {
    /// The defender fell or gave up.
    AttackerWon,
    /// The attacker fell or gave up.
    DefenderWon,
    /// Both stood after the last turn, or the duel was cancelled.
    Draw,
}

impl DuelResult {
    /// The side that won, unless it was a draw.
    pub const fn winner(self) -> Option<Side> {
        match self {
            Self::AttackerWon => Some(Side::Attacker),
            Self::DefenderWon => Some(Side::Defender),
            Self::Draw => None,
        }
    }
}
