use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{DuelResult, Side};

/// What brought a duel to its end.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum EndedBy {
    /// A general fell, or the turns ran out.
    #[default]
    Fight,
    /// The loser gave up.
    Forfeit,
    /// The host called it off.
    Cancel,
}

impl EndedBy {
    pub(crate) fn is_fight(&self) -> bool {
        *self == Self::Fight
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ending {
    pub(crate) result: DuelResult,
    #[serde(default, skip_serializing_if = "EndedBy::is_fight")]
    pub(crate) ended_by: EndedBy,
    pub(crate) captured: bool,
    pub(crate) eliminated: bool,
}

impl Ending {
    pub(crate) const CANCELLED: Self =
        Self { result: DuelResult::Draw, ended_by: EndedBy::Cancel, captured: false, eliminated: false };

    pub(crate) fn forfeited_by(loser: Side) -> Self {
        let result = loser.pick(DuelResult::DefenderWon, DuelResult::AttackerWon);
        Self { result, ended_by: EndedBy::Forfeit, captured: false, eliminated: false }
    }
}
