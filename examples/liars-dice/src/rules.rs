//! The game's numbers, and its reasons to say no.

use std::time::Duration;

use serde::Serialize;
use turnlog::{DiceRefusal, Name};

use crate::room::Bid;

pub const STARTING_COINS: u32 = 1000;
pub const STARTING_RATING: i32 = 1200;
pub const BOT_RATING: i32 = 1200;
pub const FEE: u32 = 50;
pub const TIME_TO_GATHER: Duration = Duration::from_secs(300);
pub const TIME_TO_MOVE: Duration = Duration::from_secs(30);

/// Players' names need not differ, so seats go by colour.
pub const SEATS: [&str; 6] = ["red", "blue", "green", "gold", "violet", "teal"];
pub const BOT: &str = "reckoner";
/// The role that may void a match, and refund a player.
pub const SUPPORT: &str = "support";

pub struct LiarsDice;

#[derive(Debug, Serialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Refusal {
    #[error("a seat costs {fee} coins, and the wallet holds {coins}")]
    TooFewCoins { fee: u32, coins: u32 },
    #[error("this player has a seat here already")]
    AlreadySeated,
    #[error("this room takes no more players")]
    NotGathering,
    #[error("there is no seat {seat} here")]
    NoSuchSeat { seat: Name },
    #[error("there is no round to bid in")]
    NotBidding,
    #[error("{seat} has no dice in this match")]
    NotPlaying { seat: Name },
    #[error("it is not {seat}'s turn")]
    NotYourTurn { seat: Name },
    #[error("round {round} is not the one being played")]
    WrongRound { round: u32 },
    #[error("a bid must be higher than {last}")]
    BidTooLow { last: Bid },
    #[error("only {dice} dice are in play")]
    BidTooHigh { dice: u32 },
    #[error("there is no bid to call")]
    NothingToCall,
    #[error("nobody has won yet")]
    NoWinner,
    #[error("nobody may void a match in which they play")]
    OwnMatch,
    #[error("nobody may refund themselves")]
    OwnAccount,
    #[error("this match is over")]
    Over,
    #[error(transparent)]
    Dice(#[from] DiceRefusal),
}
