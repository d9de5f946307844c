use serde::{Deserialize, Serialize};
use turnlog::{Event, Id, Name, Seat, Secret};

use crate::state::Round;

pub type Card = u8;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoundEvent {
    Opened { round: Id<Round>, leader: Name },
    Dealt { round: Id<Round>, player: Name, cards: Secret<Vec<Card>> },
    Played { player: Name, card: Card },
    TrickTaken { player: Name },
    Won { player: Name },
}

impl Event for RoundEvent {
    fn describe(&self) -> String {
        match self {
            Self::Opened { leader, .. } => format!("The round began, with {leader} to lead"),
            Self::Dealt { player, .. } => format!("{player} was dealt a hand"),
            Self::Played { player, card } => format!("{player} played the {card}"),
            Self::TrickTaken { player } => format!("{player} took the trick"),
            Self::Won { player } => format!("{player} won the round"),
        }
    }

    fn confides_in(&self, seat: &Seat) -> bool {
        matches!(self, Self::Dealt { round, player, .. } if seat.is(round, player))
    }
}
