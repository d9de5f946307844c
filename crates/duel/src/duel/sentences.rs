//! A duel's events in words. They are the same whether or not the event's secrets are present.

use std::fmt;

use turnlog_core::Event;

use crate::{Blow, BlowOutcome, DuelEvent, Duelist, EndedBy, Origin, Side, Stance};

impl Event for DuelEvent {
    fn describe(&self) -> String {
        match self {
            Self::Started { attacker, defender, .. } => format!("{attacker} challenged {defender} to a duel"),
            Self::DecisionRequired { turn, waiting_for, deadline, .. } => {
                let mut sentence = format!("Decisions are due before turn {}", turn.saturating_add(1));
                if !waiting_for.is_empty() {
                    sentence += &format!("; {} must choose", Side::list(waiting_for));
                }
                // To the second. Cutting off the fraction errs on the early side, which is safe for a player.
                sentence + &deadline.map(|deadline| format!(" by {deadline:.19}Z")).unwrap_or_default()
            }
            Self::DecisionSealed { general, .. } => format!("{general} sealed a decision"),
            Self::DecisionsRevealed { attacker, defender, .. } => format!("{attacker}; {defender}"),
            Self::TurnFought { turn, blows, .. } => {
                format!("Turn {turn}: {}", blows.iter().map(Blow::to_string).collect::<Vec<_>>().join(", then "))
            }
            Self::Ended { turn, attacker, defender, result, ended_by, captured, eliminated, .. } => {
                match result.winner() {
                    Some(side) if *ended_by == EndedBy::Forfeit => {
                        let (winner, loser) = side.pick((attacker, defender), (defender, attacker));
                        format!("{loser} forfeited the duel to {winner}")
                    }
                    Some(side) => {
                        let (winner, loser) = side.pick((attacker, defender), (defender, attacker));
                        format!("{winner} defeated {loser} in turn {turn}{}", fate(loser, *captured, *eliminated))
                    }
                    None if *ended_by == EndedBy::Cancel => {
                        format!("The duel between {attacker} and {defender} was cancelled")
                    }
                    None => format!("{attacker} and {defender} parted in a draw after turn {turn}"),
                }
            }
        }
    }
}

/// Tells of the loser's capture or elimination. Those events are in the troops' streams, which a duel's history lacks.
fn fate(loser: &Duelist, captured: bool, eliminated: bool) -> String {
    let (general, troop) = (&loser.general.name, &loser.troop);
    match (captured, eliminated) {
        (false, false) => String::new(),
        (true, false) => format!("; {general} was captured"),
        (false, true) => format!("; troop {troop} was eliminated"),
        (true, true) => format!("; {general} was captured and troop {troop} was eliminated"),
    }
}

/// As in "Guan Yu of Shu".
impl fmt::Display for Duelist {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}", self.general.name, self.force)
    }
}

/// As in "Guan Yu chose skill and deals 150%".
impl fmt::Display for Stance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { general, decision, percent, .. } = self;
        match self.origin {
            Origin::Chosen => write!(f, "{general} chose {decision}"),
            Origin::Default => write!(f, "{general} defaulted to {decision}"),
            Origin::TimedOut => write!(f, "{general} ran out of time, defaulted to {decision}"),
            Origin::Forced => write!(f, "{general} had not chosen yet, defaulted to {decision}"),
        }?;
        write!(f, " and deals {percent}%")
    }
}

/// As in "Guan Yu hit Xu Huang for 11 (89 left)".
impl fmt::Display for Blow {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { striker, target, damage, target_health, .. } = self;
        match self.outcome {
            BlowOutcome::Miss => write!(f, "{striker} missed {target}"),
            BlowOutcome::Hit => write!(f, "{striker} hit {target} for {damage} ({target_health} left)"),
            BlowOutcome::Critical => write!(f, "{striker} critically hit {target} for {damage} ({target_health} left)"),
        }
    }
}
