use std::time::Duration;

use serde::{Deserialize, Serialize};
use turnlog_core::{Bounded, Id, Secret, Seed, Timestamp};

use super::commitment_to;
use crate::{Duel, DuelEvent, Duelist, SeedSource, Side, Tuning, values::Pair};

/// Up to 30 days.
pub(crate) type DecisionSeconds = Bounded<1, 2_592_000>;

/// What is public and fixed from a duel's start.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub(crate) duel: Id<Duel>,
    pub(crate) duelists: Pair<Duelist>,
    pub(crate) tuning: Tuning,
    pub(crate) decision_seconds: Option<DecisionSeconds>,
    pub(crate) may_forfeit: bool,
}

impl Terms {
    pub(crate) fn started(&self, seed: Seed, seed_source: SeedSource) -> DuelEvent {
        let Self { duel, duelists: Pair { attacker, defender }, tuning, decision_seconds, may_forfeit } = self.clone();
        let (commitment, seed) = (commitment_to(&seed), Secret::new(seed));
        DuelEvent::Started {
            duel,
            attacker,
            defender,
            tuning,
            decision_seconds,
            may_forfeit,
            commitment,
            seed_source,
            seed,
        }
    }

    /// Asks for decisions, if they are due once `turn` turns have been fought.
    pub(crate) fn request_after(&self, turn: u32, now: Timestamp) -> Option<DuelEvent> {
        let due = match turn {
            0 => self.tuning.decide_first,
            _ => turn.is_multiple_of(self.tuning.decide_every.get()),
        };
        due.then(|| {
            let waiting_for: Vec<_> = Side::BOTH.into_iter().filter(|&side| self.duelists[side].player).collect();
            let limit = self.decision_seconds.filter(|_| !waiting_for.is_empty());
            DuelEvent::DecisionRequired {
                duel: self.duel.clone(),
                turn,
                attacker: self.duelists.attacker.troop.clone(),
                defender: self.duelists.defender.troop.clone(),
                waiting_for,
                deadline: limit.map(|seconds| now.plus(Duration::from_secs(seconds.get().into()))),
            }
        })
    }
}
