//! One turn: the reveal, the blows, and then the ending or the next request for decisions.

use turnlog_core::{Secret, Timestamp};

use super::{
    Ending,
    blows::{Exchange, FULL_PERCENT},
    dice::{Dice, Roll},
    state::Request,
};
use crate::{Decision, Duel, DuelEvent, DuelResult, EndedBy, Nonce, Origin, Side, Stance, values::Pair};

impl Duel {
    /// The events of the next turn. Whoever has not chosen by now takes their default.
    pub(crate) fn next_turn(&self, now: Timestamp) -> Vec<DuelEvent> {
        let turn = self.turn.saturating_add(1);
        let revealed = self.request.as_ref().map(|request| self.reveal(request, now));
        let stances = revealed.as_ref().or(self.stances.as_ref());
        let dice = Dice::new(&self.seed, stances, turn);

        let mut exchange = Exchange { terms: &self.terms, stances, dice: &dice, health: self.health };
        let first = exchange.first();
        let blows = [first, first.opponent()].into_iter().filter_map(|side| exchange.strike(side)).collect();
        let Pair { attacker: attacker_health, defender: defender_health } = exchange.health;
        let fought = DuelEvent::TurnFought { duel: self.id(), turn, first, blows, attacker_health, defender_health };

        let sequel = match self.result_after(turn, exchange.health) {
            Some(result) => Some(self.ends(turn, self.roll_fate(result, &dice))),
            None => self.terms.request_after(turn, now),
        };
        let revealed = revealed.map(|Pair { attacker, defender }| DuelEvent::DecisionsRevealed {
            duel: self.id(),
            turn,
            attacker,
            defender,
        });
        [revealed, Some(fought), sequel].into_iter().flatten().collect()
    }

    fn reveal(&self, request: &Request, now: Timestamp) -> Pair<Stance> {
        let decided = Pair::from_fn(|side| match request.sealed[side].as_ref().and_then(Secret::expose) {
            Some((decision, nonce)) => (*decision, nonce.clone(), Origin::Chosen),
            None => (self.terms.duelists[side].general.default_decision(), Nonce::default(), self.silence(side, now)),
        });
        Pair::from_fn(|side| {
            let ((decision, nonce, origin), (opposed, ..)) = (decided[side].clone(), &decided[side.opponent()]);
            let general = self.terms.duelists[side].general.name.clone();
            Stance { general, decision, origin, nonce, percent: self.percent(decision, *opposed) }
        })
    }

    /// The origin to record for a `side` that has sealed no decision, and so takes its general's default.
    fn silence(&self, side: Side, now: Timestamp) -> Origin {
        if !self.terms.duelists[side].player {
            Origin::Default
        } else if self.is_overdue(now) {
            Origin::TimedOut
        } else {
            Origin::Forced
        }
    }

    fn percent(&self, own: Decision, opposed: Decision) -> u32 {
        if own.beats(opposed) {
            self.terms.tuning.counter_percent.get()
        } else if opposed.beats(own) {
            self.terms.tuning.countered_percent.get()
        } else {
            FULL_PERCENT
        }
    }

    fn result_after(&self, turn: u32, health: Pair<u32>) -> Option<DuelResult> {
        match health {
            Pair { defender: 0, .. } => Some(DuelResult::AttackerWon),
            Pair { attacker: 0, .. } => Some(DuelResult::DefenderWon),
            _ => (turn >= self.terms.tuning.max_turns.get()).then_some(DuelResult::Draw),
        }
    }

    fn roll_fate(&self, result: DuelResult, dice: &Dice) -> Ending {
        let (tuning, has_loser) = (&self.terms.tuning, result.winner().is_some());
        let captured = has_loser && dice.succeeds(Roll::Capture, tuning.capture_percent.get());
        let eliminated = has_loser && dice.succeeds(Roll::Elimination, tuning.eliminate_percent.get());
        Ending { result, ended_by: EndedBy::Fight, captured, eliminated }
    }

    pub(crate) fn ends(&self, turn: u32, Ending { result, ended_by, captured, eliminated }: Ending) -> DuelEvent {
        let Pair { attacker, defender } = self.terms.duelists.clone();
        DuelEvent::Ended {
            duel: self.id(),
            turn,
            attacker,
            defender,
            result,
            ended_by,
            captured,
            eliminated,
            seed: self.seed,
        }
    }
}
