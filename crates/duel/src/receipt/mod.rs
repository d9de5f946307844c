//! A finished duel as one document, which anybody can check with no database.

mod turn;
mod verify;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Bounded, Hash, Id, Recorded, Seed};

use crate::{
    Duel, DuelEvent, DuelResult, Duelist, EndedBy, SeedSource, Side, Tuning,
    duel::{DecisionSeconds, Ending},
};
use turn::TurnRecord;
pub use verify::Discrepancy;

/// A finished duel: its terms, its seed, and every decision and blow. It serializes as one JSON document.
///
/// [`verify`](Self::verify) shows that the blows follow from the seed that was committed to. A receipt is not signed,
/// so compare its commitment, generals, tuning and decisions with what you saw while the duel was fought.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Receipt {
    /// The version of this document's shape.
    format: Bounded<1, 1>,
    /// The duel.
    duel: Id<Duel>,
    /// What the duel published at its start.
    commitment: Hash,
    /// What it revealed at its end.
    seed: Seed,
    /// Where the seed came from.
    seed_source: SeedSource,
    /// The challenger.
    attacker: Duelist,
    /// The challenged.
    defender: Duelist,
    /// The numbers that it was fought by.
    tuning: Tuning,
    /// How long a player had for a decision.
    decision_seconds: Option<DecisionSeconds>,
    /// Every turn, in order.
    turns: Vec<TurnRecord>,
    /// How it ended.
    ending: Ending,
}

/// Why some events make no [`Receipt`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NoReceipt {
    /// They do not begin with a duel's start.
    #[error("the events do not begin with the start of a duel")]
    NotStarted,
    /// The duel is still being fought.
    #[error("duel {duel} has not ended, so its seed is still secret")]
    #[non_exhaustive]
    NotEnded {
        /// The duel.
        duel: Id<Duel>,
    },
}

impl Receipt {
    /// The receipt of the first duel among `events`. It needs no secrets, and passes over other streams' events.
    pub fn from_recorded<'a>(events: impl IntoIterator<Item = &'a Recorded>) -> Result<Self, NoReceipt> {
        let mut stream = None;
        Self::from_events(events.into_iter().filter_map(|recorded| {
            recorded.of::<Duel>().filter(|_| *stream.get_or_insert(recorded.stream()) == recorded.stream())
        }))
    }

    /// The receipt made from all the events of one duel, in order. It needs no secrets.
    pub fn from_events<'a>(events: impl IntoIterator<Item = &'a DuelEvent>) -> Result<Self, NoReceipt> {
        let events: Vec<_> = events.into_iter().collect();
        let Some(DuelEvent::Started {
            duel,
            attacker,
            defender,
            tuning,
            decision_seconds,
            commitment,
            seed_source,
            ..
        }) = events.first().copied().cloned()
        else {
            return Err(NoReceipt::NotStarted);
        };
        let Some(&&DuelEvent::Ended { result, ended_by, captured, eliminated, seed, .. }) = events.last() else {
            return Err(NoReceipt::NotEnded { duel });
        };
        Ok(Self {
            format: Bounded::of::<1>(),
            duel,
            commitment,
            seed,
            seed_source,
            attacker,
            defender,
            tuning,
            decision_seconds,
            turns: TurnRecord::all_in(events),
            ending: Ending { result, ended_by, captured, eliminated },
        })
    }

    /// The duel.
    pub fn duel(&self) -> &Id<Duel> {
        &self.duel
    }

    /// The commitment that the receipt says was published at the start.
    pub fn commitment(&self) -> Hash {
        self.commitment
    }

    /// Where it says the seed came from.
    pub fn seed_source(&self) -> SeedSource {
        self.seed_source
    }

    /// Who it says fought for one side.
    pub fn duelist(&self, side: Side) -> &Duelist {
        side.pick(&self.attacker, &self.defender)
    }

    /// The numbers that it says the duel was fought by.
    pub fn tuning(&self) -> Tuning {
        self.tuning
    }

    /// How many turns it holds.
    pub fn turns(&self) -> usize {
        self.turns.len()
    }

    /// Who it says won.
    pub fn result(&self) -> DuelResult {
        self.ending.result
    }

    /// How it says the duel came to end. Only an ending by fight follows from the seed.
    pub fn ended_by(&self) -> EndedBy {
        self.ending.ended_by
    }
}
