//! The steps that several moves share.

use turnlog::{Context, Draft, Name};

use crate::{
    room::{Phase, Room, RoomEvent},
    rules::{Refusal, SEATS, TIME_TO_MOVE},
};

pub fn ensure_bidding(room: &Room) -> Result<(), Refusal> {
    if room.phase == Phase::Bidding { Ok(()) } else { Err(Refusal::NotBidding) }
}

pub fn ensure_turn(room: &Room, seat: &Name, round: Option<u32>) -> Result<(), Refusal> {
    ensure_bidding(room)?;
    if let Some(round) = round.filter(|round| *round != room.round) {
        return Err(Refusal::WrongRound { round });
    }
    if room.turn.as_ref() == Some(seat) { Ok(()) } else { Err(Refusal::NotYourTurn { seat: seat.clone() }) }
}

pub fn first_round(room: &mut Draft<Room>, context: &Context) -> Result<(), Refusal> {
    next_round(room, &Name::literal(SEATS[0]), context)
}

/// Rolls for everybody, unless the match is won. If `opener` is out, the next seat opens the bidding.
pub fn next_round(room: &mut Draft<Room>, opener: &Name, context: &Context) -> Result<(), Refusal> {
    if room.phase == Phase::Won {
        return Ok(());
    }
    let cups: Vec<_> = room.playing().map(|cup| (cup.seat.clone(), cup.dice_left)).collect();
    for (seat, dice) in &cups {
        room.record(RoomEvent::Dice(room.dice.roll_for(seat, *dice, 6)?));
    }
    let turn = if cups.iter().any(|(seat, _)| seat == opener) { opener.clone() } else { room.next_after(opener) };
    room.record(RoomEvent::RoundBegan { turn, deadline: context.now().plus(TIME_TO_MOVE) });
    Ok(())
}
