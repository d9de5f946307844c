use serde::{Deserialize, Serialize};
use turnlog_core::{Aggregate, Hash, Impossible, Secret, Seed, Timestamp, Viewer};

use super::{Ending, Terms};
use crate::{Decision, DuelEvent, DuelView, Nonce, Side, Stance, values::Pair};

/// A fight between two generals. Read it through its [`DuelView`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Duel {
    pub(crate) terms: Terms,
    pub(super) seed: Seed,
    pub(super) commitment: Hash,
    pub(crate) turn: u32,
    pub(super) health: Pair<u32>,
    /// The decisions in force.
    pub(crate) stances: Option<Pair<Stance>>,
    pub(super) request: Option<Request>,
    /// When the timer fights the current round. It outlasts the choices and their reveal, since players who have
    /// chosen may leave.
    pub(crate) round_deadline: Option<Timestamp>,
    pub(crate) ending: Option<Ending>,
}

/// Decisions that have been asked for and not yet revealed.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Request {
    pub(super) waiting_for: Vec<Side>,
    pub(super) sealed: Pair<Option<Secret<(Decision, Nonce)>>>,
}

impl Duel {
    /// The players who have still to choose.
    pub(crate) fn undecided(&self) -> &[Side] {
        self.request.as_ref().map_or(&[], |request| &request.waiting_for)
    }

    /// From when the duel may go on without them.
    pub(crate) fn deadline(&self) -> Option<Timestamp> {
        self.round_deadline.filter(|_| !self.undecided().is_empty())
    }
}

impl Aggregate for Duel {
    const KIND: &'static str = "duel";
    const VERSION: u32 = 2;
    type Event = DuelEvent;
    type View = DuelView;

    fn begin(event: &DuelEvent) -> Result<Self, Impossible> {
        let DuelEvent::Started {
            duel,
            attacker,
            defender,
            tuning,
            decision_seconds,
            may_forfeit,
            commitment,
            seed,
            ..
        } = event.clone()
        else {
            return Err(Impossible::new("the duel has not started"));
        };
        Ok(Self {
            terms: Terms { duel, duelists: Pair { attacker, defender }, tuning, decision_seconds, may_forfeit },
            seed: *seed.require()?,
            commitment,
            turn: 0,
            health: Pair::from_fn(|_| tuning.health.get()),
            stances: None,
            request: None,
            round_deadline: None,
            ending: None,
        })
    }

    fn evolve(&mut self, event: &DuelEvent) -> Result<(), Impossible> {
        let not_due = || Impossible::new("no decision is due");
        match event {
            _ if self.ending.is_some() => return Err(Impossible::new("the duel has ended")),
            DuelEvent::Started { .. } => return Err(Impossible::new("the duel has started already")),
            DuelEvent::DecisionRequired { waiting_for, deadline, .. } => {
                let waiting_for = waiting_for.clone();
                self.request = Some(Request { waiting_for, sealed: Pair::default() });
                self.round_deadline = *deadline;
            }
            DuelEvent::DecisionSealed { side, decision, nonce, .. } => {
                let request = self.request.as_mut().ok_or_else(not_due)?;
                request.sealed[*side] = Some(Secret::new((*decision.require()?, nonce.require()?.clone())));
                request.waiting_for.retain(|waiting| waiting != side);
            }
            DuelEvent::DecisionsRevealed { attacker, defender, .. } => {
                self.request.take().ok_or_else(not_due)?;
                self.stances = Some(Pair::cloned(attacker, defender));
            }
            DuelEvent::TurnFought { turn, attacker_health, defender_health, .. } => {
                if self.turn.checked_add(1) != Some(*turn) {
                    return Err(Impossible::new(format!("turn {turn} does not follow turn {}", self.turn)));
                }
                (self.turn, self.health) = (*turn, Pair::cloned(attacker_health, defender_health));
            }
            &DuelEvent::Ended { result, ended_by, captured, eliminated, .. } => {
                self.ending = Some(Ending { result, ended_by, captured, eliminated });
                (self.request, self.round_deadline) = (None, None);
            }
        }
        Ok(())
    }

    /// The same for every viewer: secrets are in the raw log only.
    fn view(&self, _: &Viewer) -> DuelView {
        DuelView::of(self)
    }
}
