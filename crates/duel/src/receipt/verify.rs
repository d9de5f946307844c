use turnlog_core::Hash;

use super::{Receipt, TurnRecord};
use crate::{
    EndedBy, Origin, Side,
    duel::{Ending, Terms, commitment_to},
    rehearsal::{Rehearsal, Stuck},
    values::Pair,
};

/// The first thing in a [`Receipt`] that does not follow from its seed and the rules.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Discrepancy {
    /// The seed is not the one that was committed to.
    #[error("the seed hashes to {actual}, not to the commitment {claimed}")]
    #[non_exhaustive]
    Commitment {
        /// The receipt's commitment.
        claimed: Hash,
        /// The hash of the receipt's seed.
        actual: Hash,
    },
    /// A turn is wrong, missing or one too many.
    #[error("turn {turn} differs: {cause}")]
    #[non_exhaustive]
    Turn {
        /// The first such turn, counted from 1.
        turn: u32,
        /// What differs, in words.
        cause: String,
    },
    /// Every turn is right, but the result, the capture or the elimination is not.
    #[error("the ending differs: {cause}")]
    #[non_exhaustive]
    Ending {
        /// What differs, in words.
        cause: String,
    },
}

impl Discrepancy {
    /// The first turn that differs, if it is a turn that does.
    pub fn turn(&self) -> Option<u32> {
        match self {
            Self::Turn { turn, .. } => Some(*turn),
            _ => None,
        }
    }
}

impl Receipt {
    /// Checks the seed against the commitment, then fights the duel again with the players' choices and compares.
    pub fn verify(&self) -> Result<(), Discrepancy> {
        let actual = commitment_to(&self.seed);
        if actual != self.commitment {
            return Err(Discrepancy::Commitment { claimed: self.commitment, actual });
        }
        let terms = Terms {
            duel: self.duel.clone(),
            duelists: Pair::cloned(&self.attacker, &self.defender),
            tuning: self.tuning,
            decision_seconds: self.decision_seconds,
            may_forfeit: false,
        };
        let stuck = |turn, stuck: Stuck| Discrepancy::Turn { turn, cause: stuck.to_string() };
        let mut rehearsal = Rehearsal::start(&terms, self.seed).map_err(|cause| stuck(1, cause))?;
        for (claimed, turn) in self.turns.iter().zip(1..) {
            let actual = fight_again(&mut rehearsal, claimed).map_err(|cause| stuck(turn, cause))?;
            let mut statements = claimed.statements().into_iter().zip(actual.iter().flat_map(TurnRecord::statements));
            if let Some((claimed, actual)) = statements.find(|(claimed, actual)| claimed.value != actual.value) {
                let cause = if claimed.words == actual.words {
                    contrast(&claimed.value.to_string(), &actual.value.to_string())
                } else {
                    contrast(&claimed.words, &actual.words)
                };
                return Err(Discrepancy::Turn { turn, cause });
            }
        }
        let actual = match (rehearsal.duel.ending, self.ending.ended_by) {
            (Some(fought), _) => fought,
            (None, EndedBy::Cancel) => Ending::CANCELLED,
            (None, EndedBy::Forfeit) => {
                Ending::forfeited_by(self.ending.result.winner().map_or(Side::Attacker, Side::opponent))
            }
            (None, EndedBy::Fight) => {
                let cause = "the duel goes on, but the receipt lacks this turn".to_owned();
                return Err(Discrepancy::Turn { turn: rehearsal.duel.turn.saturating_add(1), cause });
            }
        };
        if actual != self.ending {
            return Err(Discrepancy::Ending { cause: contrast(&in_words(self.ending), &in_words(actual)) });
        }
        Ok(())
    }
}

/// Takes from the receipt only what the dice cannot tell: what the players chose, and whether they ran out of time.
fn fight_again(rehearsal: &mut Rehearsal, claimed: &TurnRecord) -> Result<Vec<TurnRecord>, Stuck> {
    for side in Side::BOTH {
        match claimed.decisions.as_ref().map(|stances| &stances[side]) {
            Some(stance) if stance.origin == Origin::Chosen => {
                rehearsal.choose(side, stance.decision, stance.nonce.clone())?;
            }
            Some(stance) if stance.origin == Origin::TimedOut => rehearsal.wait_for_deadline(),
            _ => {}
        }
    }
    Ok(TurnRecord::all_in(&rehearsal.turn()?))
}

fn contrast(claimed: &str, actual: &str) -> String {
    format!("the receipt says \"{claimed}\", but the rules give \"{actual}\"")
}

fn in_words(Ending { result, ended_by, captured, eliminated }: Ending) -> String {
    let result = result.winner().map_or_else(|| "a draw".to_owned(), |side| format!("the {side} won"));
    let [captured, eliminated] = [captured, eliminated].map(|happened| if happened { "with" } else { "without" });
    let how = match ended_by {
        EndedBy::Fight => "",
        EndedBy::Forfeit => " by forfeit",
        EndedBy::Cancel => " by cancellation",
    };
    format!("{result}{how}, {captured} capture and {eliminated} elimination")
}
