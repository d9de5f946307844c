//! A match ends in one of two ways, once: with the payout, or with everybody's fee paid back.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{Changes, Command, Context, Id, LoadError, Loader, Match, Senders};

use super::party::Party;
use crate::{
    elo,
    player::PlayerEvent,
    room::{Phase, Room, RoomEvent},
    rules::{BOT_RATING, LiarsDice, Refusal, SUPPORT},
};

/// What the timer sends as soon as a match is won. It opens the dice, pays the pot and moves the ratings, in one entry.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Settle {
    pub room: Id<Room>,
}

impl Command for Settle {
    const TYPE: &'static str = "room.settle";
    type Rules = LiarsDice;
    type Scene = Party;

    fn load(&self, streams: &Loader<'_>) -> Result<Party, LoadError> {
        Party::load(streams, &self.room)
    }

    fn decide(&self, Party { room, accounts }: &Party, _: &Context) -> Result<Changes, Refusal> {
        ensure_not_over(room)?;
        let winner = room.cups.iter().find(|cup| cup.rank == Some(1)).ok_or(Refusal::NoWinner)?;
        let settled = RoomEvent::Settled { winner: winner.seat.clone(), pot: room.pot() };
        let mut changes = Changes::to(room, [RoomEvent::Dice(room.dice.open()?), settled]);
        if let Some(account) = accounts.get(&winner.seat) {
            changes.push(account, PlayerEvent::PaidOut { room: self.room.clone(), coins: room.pot() });
        }

        let mut ranked: Vec<_> = room.cups.iter().map(|cup| (cup.rank, accounts.get(&cup.seat))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let ratings: Vec<_> = ranked.iter().map(|(_, account)| account.map_or(BOT_RATING, |one| one.rating)).collect();
        for ((_, account), change) in ranked.into_iter().zip(elo::changes(&ratings)) {
            if let Some(account) = account {
                changes.push(account, PlayerEvent::Rated { room: self.room.clone(), change });
            }
        }
        Ok(changes)
    }
}

/// Calls a match off and pays the fees back. Support may, and the timer does if a room never starts.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Void {
    pub room: Id<Room>,
}

impl Command for Void {
    const TYPE: &'static str = "room.void";
    type Rules = LiarsDice;
    type Scene = Party;

    fn senders(&self, _: u32) -> Senders {
        Senders::role(SUPPORT)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Party, LoadError> {
        Party::load(streams, &self.room)
    }

    fn decide(&self, party: &Party, context: &Context) -> Result<Changes, Refusal> {
        ensure_not_over(&party.room)?;
        if let Some(sender) = context.caller().player()
            && party.room.seats().iter().any(|place| place.player() == Some(sender))
        {
            return Err(Refusal::OwnMatch);
        }
        let mut room = party.room.draft();
        if room.dice.is_committed() {
            room.record(RoomEvent::Dice(room.dice.open()?));
        }
        room.record(RoomEvent::Cancelled);
        Ok(party.accounts.values().map(|account| party.refund(account)).fold(room.into(), Changes::merge))
    }
}

fn ensure_not_over(room: &Room) -> Result<(), Refusal> {
    if matches!(room.phase, Phase::Settled | Phase::Cancelled) { Err(Refusal::Over) } else { Ok(()) }
}
