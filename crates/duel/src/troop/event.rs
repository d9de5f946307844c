use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Event, Id, Name, PlayerId};

use crate::{Duel, General, Side, Troop};

/// What can happen to a [`Troop`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TroopEvent {
    /// The troop came into being.
    #[non_exhaustive]
    Mustered {
        /// The troop.
        troop: Id<Troop>,
        /// The force that it belongs to.
        force: Name,
        /// Its leader.
        general: General,
        /// Its morale, from 0 to 100.
        morale: u32,
        /// Whether a player makes its decisions.
        player: bool,
        /// The player who holds its seat in every duel.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        owner: Option<PlayerId>,
    },
    /// It got a new general.
    #[non_exhaustive]
    GeneralAppointed {
        /// The troop.
        troop: Id<Troop>,
        /// Its new leader.
        general: General,
    },
    /// It entered a duel.
    #[non_exhaustive]
    DuelEntered {
        /// The troop.
        troop: Id<Troop>,
        /// The duel.
        duel: Id<Duel>,
        /// Its side there.
        side: Side,
        /// The other troop.
        opponent: Id<Troop>,
    },
    /// Its duel ended.
    #[non_exhaustive]
    DuelLeft {
        /// The troop.
        troop: Id<Troop>,
        /// The duel.
        duel: Id<Duel>,
        /// How it fared.
        result: TroopResult,
        /// Its morale before.
        previous_morale: u32,
        /// Its morale now.
        morale: u32,
        /// Whether the duel was called off. Then `result` is `drew`, and should count for nothing.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        cancelled: bool,
    },
    /// It lost its general to the winner.
    #[non_exhaustive]
    GeneralCaptured {
        /// The losing troop.
        troop: Id<Troop>,
        /// The duel.
        duel: Id<Duel>,
        /// The general who was captured.
        general: Name,
        /// The winning troop.
        captor: Id<Troop>,
    },
    /// It captured the loser's general.
    #[non_exhaustive]
    CaptiveTaken {
        /// The winning troop.
        troop: Id<Troop>,
        /// The duel.
        duel: Id<Duel>,
        /// The general who was captured.
        general: Name,
        /// The losing troop.
        from: Id<Troop>,
    },
    /// It is out of the game for good.
    #[non_exhaustive]
    Eliminated {
        /// The losing troop.
        troop: Id<Troop>,
        /// The duel.
        duel: Id<Duel>,
        /// The winning troop.
        by: Id<Troop>,
    },
}

/// How a duel went for one troop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TroopResult {
    /// The other general fell or gave up.
    Won,
    /// Its own general fell or gave up.
    Lost,
    /// Neither did.
    Drew,
}

impl Event for TroopEvent {
    fn describe(&self) -> String {
        match self {
            Self::Mustered { troop, force, general, morale, .. } => {
                format!("Troop {troop} of {force} mustered under {}, with morale {morale}", general.name)
            }
            Self::GeneralAppointed { troop, general } => format!("{} took command of troop {troop}", general.name),
            Self::DuelEntered { troop, duel, side, opponent } => {
                format!("Troop {troop} entered duel {duel} as the {side}, against troop {opponent}")
            }
            Self::DuelLeft { troop, duel, cancelled: true, .. } => {
                format!("Troop {troop} left the cancelled duel {duel}")
            }
            Self::DuelLeft { troop, duel, result, previous_morale, morale, .. } => {
                let fared = match result {
                    TroopResult::Won => "won",
                    TroopResult::Lost => "lost",
                    TroopResult::Drew => "drew",
                };
                if previous_morale == morale {
                    format!("Troop {troop} {fared} duel {duel}; its morale stayed at {morale}")
                } else {
                    format!("Troop {troop} {fared} duel {duel}; its morale went from {previous_morale} to {morale}")
                }
            }
            Self::GeneralCaptured { troop, general, captor, .. } => {
                format!("{general} of troop {troop} was captured by troop {captor}")
            }
            Self::CaptiveTaken { troop, general, from, .. } => {
                format!("Troop {troop} took {general} of troop {from} captive")
            }
            Self::Eliminated { troop, by, .. } => format!("Troop {troop} was eliminated by troop {by}"),
        }
    }
}
