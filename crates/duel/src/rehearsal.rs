use turnlog_core::{Aggregate, Impossible, Secret, Seed, Timestamp};

use crate::{Decision, Duel, DuelEvent, Nonce, Refusal, SeedSource, Side, duel::Terms};

/// A duel fought outside any log, by the same guards, turns and fold as the commands use.
pub(crate) struct Rehearsal {
    pub(crate) duel: Duel,
    now: Timestamp,
}

/// Why a rehearsal cannot take a step.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Stuck {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Impossible(#[from] Impossible),
}

impl Rehearsal {
    pub(crate) fn start(terms: &Terms, seed: Seed) -> Result<Self, Stuck> {
        let now = Timestamp::default();
        let mut duel = Duel::begin(&terms.started(seed, SeedSource::Given))?;
        for event in terms.request_after(0, now).iter() {
            duel.evolve(event)?;
        }
        Ok(Self { duel, now })
    }

    pub(crate) fn choose(&mut self, side: Side, decision: Decision, nonce: Nonce) -> Result<(), Stuck> {
        self.duel.ensure_may_choose(side, None)?;
        Ok(self.duel.evolve(&self.duel.seals(side, Secret::new(decision), Secret::new(nonce)))?)
    }

    pub(crate) fn wait_for_deadline(&mut self) {
        self.now = self.duel.deadline().unwrap_or(self.now);
    }

    /// Fights one turn, as with `auto`.
    pub(crate) fn turn(&mut self) -> Result<Vec<DuelEvent>, Stuck> {
        self.duel.ensure_ready_to_fight(self.now, true)?;
        let events = self.duel.next_turn(self.now);
        for event in events.iter() {
            self.duel.evolve(event)?;
        }
        Ok(events)
    }
}
