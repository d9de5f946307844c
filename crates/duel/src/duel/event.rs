use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Bounded, Hash, Id, Name, Secret, Seed, Timestamp};

use crate::{Blow, Decision, Duel, DuelResult, Duelist, EndedBy, Nonce, SeedSource, Side, Stance, Troop, Tuning};

/// What can happen in a [`Duel`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DuelEvent {
    /// Two generals met.
    #[non_exhaustive]
    Started {
        /// The duel.
        duel: Id<Duel>,
        /// The challenger.
        attacker: Duelist,
        /// The challenged.
        defender: Duelist,
        /// The numbers that it is fought by, defaults filled in.
        tuning: Tuning,
        /// How long a player has for a decision, if there is a limit.
        decision_seconds: Option<Bounded<1, 2_592_000>>,
        /// Whether a side's seat may give up. The host can always forfeit for it.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        may_forfeit: bool,
        /// The SHA-256 of the seed's 64 hex digits.
        commitment: Hash,
        /// Where the seed came from.
        seed_source: SeedSource,
        /// What the dice are made from. Secret until the duel ends.
        seed: Secret<Seed>,
    },
    /// The next turn needs new decisions.
    #[non_exhaustive]
    DecisionRequired {
        /// The duel.
        duel: Id<Duel>,
        /// How many turns have been fought: the `turn` to give with a choice.
        turn: u32,
        /// The attacking troop.
        attacker: Id<Troop>,
        /// The defending troop.
        defender: Id<Troop>,
        /// The sides that players decide for. It is empty between two computers.
        waiting_for: Vec<Side>,
        /// From when the duel may go on without them.
        deadline: Option<Timestamp>,
    },
    /// A player chose.
    #[non_exhaustive]
    DecisionSealed {
        /// The duel.
        duel: Id<Duel>,
        /// How many turns have been fought.
        turn: u32,
        /// Who chose.
        side: Side,
        /// That side's general.
        general: Name,
        /// What was chosen. Secret until the next turn.
        decision: Secret<Decision>,
        /// The player's share in the dice. Secret until the next turn, even if it is empty.
        nonce: Secret<Nonce>,
    },
    /// Both decisions became public and took effect.
    #[non_exhaustive]
    DecisionsRevealed {
        /// The duel.
        duel: Id<Duel>,
        /// The first turn that they hold for.
        turn: u32,
        /// The attacker's.
        attacker: Stance,
        /// The defender's.
        defender: Stance,
    },
    /// One general struck, and the other replied if still standing.
    #[non_exhaustive]
    TurnFought {
        /// The duel.
        duel: Id<Duel>,
        /// The turn, counted from 1.
        turn: u32,
        /// Who struck first.
        first: Side,
        /// One blow or two, in order.
        blows: Vec<Blow>,
        /// The attacker's health after the turn.
        attacker_health: u32,
        /// The defender's health after the turn.
        defender_health: u32,
    },
    /// A general fell, the turns ran out, a side gave up, or the host called it off.
    #[non_exhaustive]
    Ended {
        /// The duel.
        duel: Id<Duel>,
        /// How many turns were fought.
        turn: u32,
        /// The challenger.
        attacker: Duelist,
        /// The challenged.
        defender: Duelist,
        /// Who won.
        result: DuelResult,
        /// How it came to end. JSON leaves it out after a fight.
        #[serde(default, skip_serializing_if = "EndedBy::is_fight")]
        ended_by: EndedBy,
        /// Whether the losing general was captured.
        captured: bool,
        /// Whether the losing troop was eliminated.
        eliminated: bool,
        /// What the dice were made from, now public.
        seed: Seed,
    },
}
