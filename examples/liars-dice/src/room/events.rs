use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{BotName, DiceEvent, Event, Name, Personal, PlayerId, Timestamp};

use super::{Bid, Die};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoomEvent {
    Opened { size: u32, dice: u32, fee: u32, deadline: Timestamp },
    Joined { seat: Name, player: PlayerId, name: Personal<Name> },
    Left { seat: Name },
    BotJoined { seat: Name, bot: BotName },
    Started { deadline: Timestamp },
    Dice(DiceEvent),
    RoundBegan { turn: Name, deadline: Timestamp },
    Raised { seat: Name, bid: Bid, turn: Name, deadline: Timestamp },
    Called(Showdown),
    Forfeited { seat: Name, timed_out: bool },
    Settled { winner: Name, pot: u32 },
    Cancelled,
}

/// A bid was called, and all cups were lifted.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Showdown {
    pub caller: Name,
    pub bidder: Name,
    pub bid: Bid,
    pub cups: BTreeMap<Name, Vec<Die>>,
    pub found: u32,
    pub loser: Name,
}

impl Event for RoomEvent {
    fn describe(&self) -> String {
        match self {
            Self::Opened { size, fee, .. } => format!("The room opened, with {size} seats at {fee} coins"),
            Self::Joined { seat, name, .. } => format!("{name} sat down as {seat}"),
            Self::Left { seat } => format!("{seat} left"),
            Self::BotJoined { seat, .. } => format!("A bot sat down as {seat}"),
            Self::Started { .. } => "The match started".to_owned(),
            Self::Dice(step) => step.to_string(),
            Self::RoundBegan { turn, .. } => format!("A round began, with {turn} to bid"),
            Self::Raised { seat, bid, .. } => format!("{seat} bid {bid}"),
            Self::Called(Showdown { caller, bid, found, loser, .. }) => {
                format!("{caller} called {bid} and found {found}, so {loser} lost a die")
            }
            Self::Forfeited { seat, timed_out: true } => format!("{seat} ran out of time"),
            Self::Forfeited { seat, timed_out: false } => format!("{seat} gave up"),
            Self::Settled { winner, pot } => format!("{winner} won the pot of {pot} coins"),
            Self::Cancelled => "The match was called off".to_owned(),
        }
    }

    fn confidant(&self) -> Option<&Name> {
        if let Self::Dice(step) = self { step.confidant() } else { None }
    }
}
