//! The moves of a match, and its clock.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{Changes, Command, Context, Id, LoadError, Loaded, Loader, Name, Nonce, Senders};

use super::rounds::{ensure_bidding, ensure_turn, first_round, next_round};
use crate::{
    room::{Bid, Room, RoomEvent, SeatBid, Showdown},
    rules::{LiarsDice, Refusal, TIME_TO_MOVE},
};

/// Adds a player's own chance to the dice, once the host has committed to its seed.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Shake {
    pub room: Id<Room>,
    pub seat: Name,
    #[serde(default)]
    pub nonce: Nonce,
}

impl Command for Shake {
    const TYPE: &'static str = "room.shake";
    type Rules = LiarsDice;
    type Scene = Loaded<Room>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.room, &self.seat)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.room)
    }

    fn decide(&self, room: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        let mut room = room.draft();
        room.record(RoomEvent::Dice(room.dice.add_nonce(&self.seat, &self.nonce)?));
        if room.dice.is_ready() {
            first_round(&mut room, context)?;
        }
        Ok(room.into())
    }
}

/// Makes a higher bid than the last.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Raise {
    pub room: Id<Room>,
    pub seat: Name,
    pub bid: Bid,
    /// The round that it is meant for, so that a move which comes late does not count for other dice.
    pub round: Option<u32>,
}

impl Command for Raise {
    const TYPE: &'static str = "room.raise";
    type Rules = LiarsDice;
    type Scene = Loaded<Room>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.room, &self.seat)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.room)
    }

    fn decide(&self, room: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        ensure_turn(room, &self.seat, self.round)?;
        if let Some(last) = room.bids.last().filter(|last| last.bid >= self.bid) {
            return Err(Refusal::BidTooLow { last: last.bid });
        }
        let dice = room.playing().map(|cup| cup.dice_left).sum();
        if self.bid.count.get() > dice {
            return Err(Refusal::BidTooHigh { dice });
        }
        let (turn, deadline) = (room.next_after(&self.seat), context.now().plus(TIME_TO_MOVE));
        Ok(Changes::to(room, [RoomEvent::Raised { seat: self.seat.clone(), bid: self.bid, turn, deadline }]))
    }
}

/// Calls the last bid a lie. Whoever is wrong loses a die, and opens the next round.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Call {
    pub room: Id<Room>,
    pub seat: Name,
    /// As in a raise.
    pub round: Option<u32>,
}

impl Command for Call {
    const TYPE: &'static str = "room.call";
    type Rules = LiarsDice;
    type Scene = Loaded<Room>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.room, &self.seat)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.room)
    }

    fn decide(&self, room: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        ensure_turn(room, &self.seat, self.round)?;
        let SeatBid { seat: bidder, bid } = room.bids.last().cloned().ok_or(Refusal::NothingToCall)?;
        let found = bid.found_in(room.playing().flat_map(|cup| &cup.dice));
        let loser = if found < bid.count.get() { bidder.clone() } else { self.seat.clone() };
        let cups = room.playing().map(|cup| (cup.seat.clone(), cup.dice.clone())).collect();

        let (mut room, caller) = (room.draft(), self.seat.clone());
        room.record(RoomEvent::Called(Showdown { caller, bidder, bid, cups, found, loser: loser.clone() }));
        next_round(&mut room, &loser, context)?;
        Ok(room.into())
    }
}

/// Gives up, in or out of turn. The others roll again.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Forfeit {
    pub room: Id<Room>,
    pub seat: Name,
}

impl Command for Forfeit {
    const TYPE: &'static str = "room.forfeit";
    type Rules = LiarsDice;
    type Scene = Loaded<Room>;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.room, &self.seat)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.room)
    }

    fn decide(&self, room: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        ensure_bidding(room)?;
        if room.playing().all(|cup| cup.seat != self.seat) {
            return Err(Refusal::NotPlaying { seat: self.seat.clone() });
        }
        let mut room = room.draft();
        room.record(RoomEvent::Forfeited { seat: self.seat.clone(), timed_out: false });
        next_round(&mut room, &self.seat, context)?;
        Ok(room.into())
    }
}

/// What the clock sends. Whoever has not moved forfeits, and the dice do without the nonce of whoever has not shaken.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct TimeOut {
    pub room: Id<Room>,
}

impl Command for TimeOut {
    const TYPE: &'static str = "room.time_out";
    type Rules = LiarsDice;
    type Scene = Loaded<Room>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.room)
    }

    fn decide(&self, room: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        let mut room = room.draft();
        if let Some(seat) = room.turn.clone() {
            room.record(RoomEvent::Forfeited { seat: seat.clone(), timed_out: true });
            next_round(&mut room, &seat, context)?;
        } else {
            room.record(RoomEvent::Dice(room.dice.stop_waiting()?));
            first_round(&mut room, context)?;
        }
        Ok(room.into())
    }
}
