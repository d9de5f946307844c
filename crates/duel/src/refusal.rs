use serde::Serialize;
use turnlog_core::{Id, Name, Timestamp};

use crate::{Duel, Side, Troop};

/// Why the Duel rules say no. No refusal tells anything of a seed or a sealed decision.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Refusal {
    /// The troop is out of the game for good.
    #[error("troop {troop} has been eliminated")]
    #[non_exhaustive]
    TroopEliminated {
        /// The troop.
        troop: Id<Troop>,
    },
    /// The troop needs no new general.
    #[error("troop {troop} is led by {general} already")]
    #[non_exhaustive]
    HasGeneral {
        /// The troop.
        troop: Id<Troop>,
        /// The general that it has.
        general: Name,
    },
    /// Both troops belong to one force.
    #[error("troops {attacker} and {defender} both belong to {force}")]
    #[non_exhaustive]
    NotEnemies {
        /// The attacking troop.
        attacker: Id<Troop>,
        /// The defending troop.
        defender: Id<Troop>,
        /// Their force.
        force: Name,
    },
    /// The troop's general was captured, and no other has been appointed.
    #[error("troop {troop} has no general")]
    #[non_exhaustive]
    NoGeneral {
        /// The troop.
        troop: Id<Troop>,
    },
    /// The troop is in another duel.
    #[error("troop {troop} is in duel {duel} already")]
    #[non_exhaustive]
    AlreadyDueling {
        /// The troop.
        troop: Id<Troop>,
        /// The duel that it is in.
        duel: Id<Duel>,
    },
    /// The duel is over.
    #[error("duel {duel} has ended")]
    #[non_exhaustive]
    DuelEnded {
        /// The duel.
        duel: Id<Duel>,
    },
    /// The command was meant for another turn.
    #[error("duel {duel} is at turn {current}, not {given}")]
    #[non_exhaustive]
    StaleTurn {
        /// The duel.
        duel: Id<Duel>,
        /// The turn that the command names.
        given: u32,
        /// The turn in the duel's state.
        current: u32,
    },
    /// The computer decides for this side.
    #[error("the {side} in duel {duel} is not a player")]
    #[non_exhaustive]
    NotAPlayer {
        /// The duel.
        duel: Id<Duel>,
        /// The side.
        side: Side,
    },
    /// The duel has not asked for decisions.
    #[error("no decision is due in duel {duel}")]
    #[non_exhaustive]
    NoDecisionDue {
        /// The duel.
        duel: Id<Duel>,
    },
    /// This side has sealed its decision for the round.
    #[error("the {side} in duel {duel} has chosen already")]
    #[non_exhaustive]
    AlreadyChosen {
        /// The duel.
        duel: Id<Duel>,
        /// The side.
        side: Side,
    },
    /// A player has still to choose.
    #[error("duel {duel} waits for {} to choose", Side::list(waiting_for))]
    #[non_exhaustive]
    DecisionPending {
        /// The duel.
        duel: Id<Duel>,
        /// Who has not chosen.
        waiting_for: Vec<Side>,
        /// From when the duel may go on without them.
        deadline: Option<Timestamp>,
    },
}
