use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Hash, Id, Name, PlayerId, Seed, Timestamp};

use crate::{Decision, Duel, DuelResult, Duelist, EndedBy, Side, Troop, Tuning};

/// A duel as anybody may see it: without its seed until it ends, and without sealed decisions.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DuelView {
    /// Its id.
    pub duel: Id<Duel>,
    /// How far it has come.
    pub state: DuelState,
    /// How many turns have been fought.
    pub turn: u32,
    /// Who won, once it has ended.
    pub result: Option<DuelResult>,
    /// How it came to end, once it has.
    pub ended_by: Option<EndedBy>,
    /// The SHA-256 of the seed's 64 hex digits.
    pub commitment: Hash,
    /// What the dice were made from, once it has ended.
    pub seed: Option<Seed>,
    /// The challenger.
    pub attacker: DuelistView,
    /// The challenged.
    pub defender: DuelistView,
    /// While a player is waited for: from when the duel may go on without them.
    pub deadline: Option<Timestamp>,
    /// Whether it ended with the losing general's capture.
    pub captured: bool,
    /// Whether it ended with the losing troop's elimination.
    pub eliminated: bool,
    /// The numbers that it is fought by.
    pub tuning: Tuning,
    /// Whether a side's seat may give up.
    #[serde(default)]
    pub may_forfeit: bool,
}

/// How far a duel has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DuelState {
    /// No turn has been fought.
    Started,
    /// It is being fought.
    InProgress,
    /// It is over.
    Ended,
}

/// One side of a [`DuelView`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct DuelistView {
    /// The troop.
    pub troop: Id<Troop>,
    /// Its force.
    pub force: Name,
    /// Its general.
    pub general: Name,
    /// The general's strength.
    pub strength: u32,
    /// What the general has left.
    pub health: u32,
    /// What the general started with.
    pub max_health: u32,
    /// Whether a player makes its decisions.
    pub player: bool,
    /// The player who holds its seat, if the troop has an owner.
    pub owner: Option<PlayerId>,
    /// The decision in force, from the first reveal on.
    pub decision: Option<Decision>,
    /// What the general does when no player chooses.
    pub default_decision: Decision,
    /// Whether its player has still to choose.
    pub waiting: bool,
}

impl DuelView {
    /// The attacker or the defender.
    pub fn side(&self, side: Side) -> &DuelistView {
        side.pick(&self.attacker, &self.defender)
    }

    pub(super) fn of(duel: &Duel) -> Self {
        Self {
            duel: duel.terms.duel.clone(),
            state: match (duel.ending, duel.turn) {
                (Some(_), _) => DuelState::Ended,
                (None, 0) => DuelState::Started,
                (None, _) => DuelState::InProgress,
            },
            turn: duel.turn,
            result: duel.ending.map(|ending| ending.result),
            ended_by: duel.ending.map(|ending| ending.ended_by),
            commitment: duel.commitment,
            seed: duel.ending.map(|_| duel.seed),
            attacker: DuelistView::of(duel, Side::Attacker),
            defender: DuelistView::of(duel, Side::Defender),
            deadline: duel.deadline(),
            captured: duel.ending.is_some_and(|ending| ending.captured),
            eliminated: duel.ending.is_some_and(|ending| ending.eliminated),
            tuning: duel.terms.tuning,
            may_forfeit: duel.terms.may_forfeit,
        }
    }
}

impl DuelistView {
    fn of(duel: &Duel, side: Side) -> Self {
        let Duelist { troop, force, general, player, owner } = duel.terms.duelists[side].clone();
        Self {
            troop,
            force,
            strength: general.strength.get(),
            default_decision: general.default_decision(),
            general: general.name,
            health: duel.health[side],
            max_health: duel.terms.tuning.health.get(),
            player,
            owner,
            decision: duel.stances.as_ref().map(|stances| stances[side].decision),
            waiting: duel.undecided().contains(&side),
        }
    }
}
