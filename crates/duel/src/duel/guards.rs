//! When a side may choose, and when a turn may be fought.

use turnlog_core::{Id, Secret, Timestamp};

use crate::{Decision, Duel, DuelEvent, Nonce, Refusal, Side};

impl Duel {
    pub(super) fn id(&self) -> Id<Self> {
        self.terms.duel.clone()
    }

    pub(crate) fn ensure_running(&self) -> Result<(), Refusal> {
        if self.ending.is_some() {
            return Err(Refusal::DuelEnded { duel: self.id() });
        }
        Ok(())
    }

    pub(super) fn is_overdue(&self, now: Timestamp) -> bool {
        self.deadline().is_some_and(|deadline| now >= deadline)
    }

    pub(crate) fn ensure_ready_to_fight(&self, now: Timestamp, auto: bool) -> Result<(), Refusal> {
        self.ensure_running()?;
        if !self.undecided().is_empty() && !auto && !self.is_overdue(now) {
            let waiting_for = self.undecided().to_vec();
            return Err(Refusal::DecisionPending { duel: self.id(), waiting_for, deadline: self.deadline() });
        }
        Ok(())
    }

    /// Refuses unless `side` may choose now. The deadline is not checked: a late choice counts until a turn has been
    /// fought without it.
    pub(crate) fn ensure_may_choose(&self, side: Side, turn: Option<u32>) -> Result<(), Refusal> {
        self.ensure_running()?;
        if let Some(given) = turn.filter(|&given| given != self.turn) {
            return Err(Refusal::StaleTurn { duel: self.id(), given, current: self.turn });
        }
        if !self.terms.duelists[side].player {
            return Err(Refusal::NotAPlayer { duel: self.id(), side });
        }
        if self.request.is_none() {
            return Err(Refusal::NoDecisionDue { duel: self.id() });
        }
        if !self.undecided().contains(&side) {
            return Err(Refusal::AlreadyChosen { duel: self.id(), side });
        }
        Ok(())
    }

    pub(crate) fn seals(&self, side: Side, decision: Secret<Decision>, nonce: Secret<Nonce>) -> DuelEvent {
        let general = self.terms.duelists[side].general.name.clone();
        DuelEvent::DecisionSealed { duel: self.id(), turn: self.turn, side, general, decision, nonce }
    }
}
