//! The bot that takes empty seats. It is no rule, since the log keeps its moves, so it may use floats and change freely.

#![allow(clippy::float_arithmetic)]

use turnlog::{Bot, BotError, Context, Move, Seed, Situation, Timestamp, async_trait};

use crate::{
    commands::play::{Call, Raise},
    room::{Bid, RoomView},
};

/// How much a move's chance can be marked up at random, in percent. Without that, its bids would give its dice away.
const WHIM: u32 = 15;

/// Makes the move that is most likely to be right, more or less.
pub struct Reckoner;

#[async_trait]
impl Bot for Reckoner {
    async fn choose(&self, situation: &Situation, chance: Seed) -> Result<Move, BotError> {
        let view: RoomView = situation.view()?;
        let own: Vec<_> = view.seats.iter().flat_map(|seat| seat.dice.iter().flatten()).collect();
        let unseen = view.dice_in_play() - own.len() as u32;
        let holds = |bid: Bid| at_least(bid.count.get().saturating_sub(bid.found_in(own.iter().copied())), unseen);
        let is_right = |candidate: &Move| match (candidate.command::<Raise>(), candidate.command::<Call>()) {
            (Some(raise), _) => holds(raise.bid),
            (_, Some(_)) => view.last_bid().map_or(0.0, |bid| 1.0 - holds(bid)),
            _ => 0.0,
        };

        let whims = Context::new(Timestamp::default(), 1, chance);
        let appeal = |candidate: &&Move| (is_right(candidate) * 1000.0) as u32 * (100 + whims.roll(WHIM));
        Ok(situation.moves().playing_on().max_by_key(appeal).ok_or("there is no move")?.clone())
    }
}

/// The chance that at least `wanted` of `dice` unseen dice count towards a bid, as each does one time in three.
fn at_least(wanted: u32, dice: u32) -> f64 {
    let mut exactly = (2.0_f64 / 3.0).powf(dice.into());
    let mut fewer = 0.0;
    for found in 0..wanted.min(dice + 1) {
        fewer += exactly;
        exactly *= f64::from(dice - found) / f64::from(found + 1) / 2.0;
    }
    1.0 - fewer
}
