use serde::{Deserialize, Serialize};
use turnlog::{Id, Name, Registrar, RuleSet};

use crate::{events::Card, state::Round};

#[derive(Debug, Serialize, Deserialize)]
pub struct Deal {
    pub round: Id<Round>,
    pub players: [Name; 2],
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Play {
    pub round: Id<Round>,
    pub player: Name,
    pub card: Card,
}

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    #[error("{0} cannot take both seats")]
    SamePlayer(Name),
    #[error("{0} has won this round")]
    RoundOver(Name),
    #[error("{0} has no seat in this round")]
    NotSeated(Name),
    #[error("it is not {0}'s turn")]
    NotYourTurn(Name),
    #[error("{0} does not hold the {1}")]
    NotInHand(Name, Card),
}

pub struct Cards;

impl RuleSet for Cards {
    const NAME: &'static str = "cards";
    const VERSION: u32 = 1;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate::<Round>().command::<Deal>().command::<Play>();
    }
}
