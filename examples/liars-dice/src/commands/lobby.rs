//! Before the match: players pay for seats, and bots take the rest.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{
    BotName, Bounded, Changes, Command, Context, Draft, FairDice, Id, LoadError, Loaded, Loader, Name, PlayerId,
    Senders, Vacant,
};

use super::party::Party;
use crate::{
    player::{Player, PlayerEvent},
    room::{Phase, Room, RoomEvent},
    rules::{BOT, FEE, LiarsDice, Refusal, SEATS, TIME_TO_GATHER, TIME_TO_MOVE},
};

/// Opens a room with `size` seats and `dice` dice for each, and takes the first seat.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Open {
    pub room: Id<Room>,
    pub player: PlayerId,
    pub size: Bounded<2, 6>,
    pub dice: Bounded<1, 5>,
}

impl Command for Open {
    const TYPE: &'static str = "room.open";
    type Rules = LiarsDice;
    type Scene = (Vacant<Room>, Loaded<Player>);

    fn senders(&self, _: u32) -> Senders {
        Senders::player(&self.player)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        Ok((streams.vacant(&self.room)?, streams.get(&Id::of_player(&self.player))?))
    }

    fn decide(&self, (room, account): &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        let (size, dice, deadline) = (self.size.get(), self.dice.get(), context.now().plus(TIME_TO_GATHER));
        let mut room = room.draft(RoomEvent::Opened { size, dice, fee: FEE, deadline });
        let payment = sit_down(&mut room, &self.player, account)?;
        Ok(room.merge(payment))
    }
}

/// Takes a seat. The match starts once all are taken.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Join {
    pub room: Id<Room>,
    pub player: PlayerId,
}

impl Command for Join {
    const TYPE: &'static str = "room.join";
    type Rules = LiarsDice;
    type Scene = (Loaded<Room>, Loaded<Player>);

    fn senders(&self, _: u32) -> Senders {
        Senders::player(&self.player)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        Ok((streams.get(&self.room)?, streams.get(&Id::of_player(&self.player))?))
    }

    fn decide(&self, (room, account): &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        ensure_gathering(room)?;
        if room.cups.iter().any(|cup| cup.player.as_ref() == Some(&self.player)) {
            return Err(Refusal::AlreadySeated);
        }
        let mut room = room.draft();
        let payment = sit_down(&mut room, &self.player, account)?;
        if free_seat(&room).is_none() {
            start(&mut room, context);
        }
        Ok(room.merge(payment))
    }
}

/// Gives a seat up before the start, for the fee. The last to leave closes the room.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Leave {
    pub room: Id<Room>,
    pub seat: Name,
}

impl Command for Leave {
    const TYPE: &'static str = "room.leave";
    type Rules = LiarsDice;
    type Scene = Party;

    fn senders(&self, _: u32) -> Senders {
        Senders::seat(&self.room, &self.seat).beyond_the_match()
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Party, LoadError> {
        Party::load(streams, &self.room)
    }

    fn decide(&self, party: &Party, _: &Context) -> Result<Changes, Refusal> {
        ensure_gathering(&party.room)?;
        let seat = self.seat.clone();
        let Some(account) = party.accounts.get(&seat) else { return Err(Refusal::NoSuchSeat { seat }) };
        let event = if party.accounts.len() == 1 { RoomEvent::Cancelled } else { RoomEvent::Left { seat } };
        Ok(Changes::to(&party.room, [event]).merge(party.refund(account)))
    }
}

/// Starts the match now, with bots in the empty seats.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Start {
    pub room: Id<Room>,
}

impl Command for Start {
    const TYPE: &'static str = "room.start";
    type Rules = LiarsDice;
    type Scene = Loaded<Room>;

    fn senders(&self, _: u32) -> Senders {
        Senders::any_seat(&self.room)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.room)
    }

    fn decide(&self, room: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        ensure_gathering(room)?;
        let mut room = room.draft();
        while let Some(seat) = free_seat(&room) {
            room.record(RoomEvent::BotJoined { seat, bot: BotName::literal(BOT) });
        }
        start(&mut room, context);
        Ok(room.into())
    }
}

fn ensure_gathering(room: &Room) -> Result<(), Refusal> {
    if room.phase == Phase::Gathering { Ok(()) } else { Err(Refusal::NotGathering) }
}

fn free_seat(room: &Room) -> Option<Name> {
    let mut seats = SEATS.into_iter().take(room.size as usize).map(Name::literal);
    seats.find(|seat| room.cups.iter().all(|cup| cup.seat != *seat))
}

/// Gives the payment of the fee.
fn sit_down(room: &mut Draft<Room>, player: &PlayerId, account: &Loaded<Player>) -> Result<Changes, Refusal> {
    if account.coins < room.fee {
        return Err(Refusal::TooFewCoins { fee: room.fee, coins: account.coins });
    }
    let seat = free_seat(room).ok_or(Refusal::NotGathering)?;
    room.record(RoomEvent::Joined { seat, player: player.clone(), name: account.name.clone() });
    Ok(Changes::to(account, [PlayerEvent::FeePaid { room: room.id.clone(), coins: room.fee }]))
}

/// Bots add no nonce: they run on the host, which knows the seed, and could choose the dice with the last one.
fn start(room: &mut Draft<Room>, context: &Context) {
    room.record(RoomEvent::Started { deadline: context.now().plus(TIME_TO_MOVE) });
    let people = room.cups.iter().filter(|cup| cup.bot.is_none()).map(|cup| &cup.seat);
    let commitment = FairDice::commit(context, people);
    room.record(RoomEvent::Dice(commitment));
}
