use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{Hash, Name, Personal};

use super::{Bid, Die, Showdown};

/// All that a seat or a spectator gets. Bots get no more.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RoomView {
    pub phase: Phase,
    pub size: u32,
    pub pot: u32,
    pub seats: Vec<SeatView>,
    pub waiting_for: Vec<Name>,
    pub round: u32,
    /// This round's, oldest first.
    pub bids: Vec<SeatBid>,
    /// How the last round ended, unless somebody forfeited it.
    pub showdown: Option<Showdown>,
    /// The hash of the seed that all dice follow from.
    pub commitment: Option<Hash>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Gathering,
    /// The players add their nonces to the dice.
    Shaking,
    Bidding,
    /// One seat is left, and is about to be paid.
    Won,
    Settled,
    Cancelled,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct SeatView {
    pub seat: Name,
    /// A bot has none, and neither has a player who has been forgotten.
    pub name: Option<Personal<Name>>,
    pub bot: bool,
    pub dice_left: u32,
    /// Only for the seat itself.
    pub dice: Option<Vec<Die>>,
    /// Once it is out, or has won.
    pub rank: Option<u32>,
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct SeatBid {
    pub seat: Name,
    pub bid: Bid,
}

impl RoomView {
    pub fn dice_in_play(&self) -> u32 {
        self.seats.iter().map(|seat| seat.dice_left).sum()
    }

    pub fn last_bid(&self) -> Option<Bid> {
        self.bids.last().map(|last| last.bid)
    }
}
