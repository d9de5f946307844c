//! Liar's Dice. Everybody rolls in secret, and bids on how many dice of one face lie under all cups together, with ones
//! wild. The next player bids higher or calls the bluff, and whoever was wrong loses a die. The last with dice takes the pot.

#![warn(clippy::float_arithmetic, reason = "a rule must come out the same on every machine")]

pub mod bot;
pub mod commands;
pub mod elo;
pub mod player;
pub mod room;
pub mod rules;
mod seats;
pub mod tables;

use turnlog::{Registrar, RuleSet, World, WorldBuilder};

use crate::{
    commands::{account, ending, lobby, play},
    player::Player,
    room::Room,
    rules::{BOT, LiarsDice, Refusal},
};

impl RuleSet for LiarsDice {
    const NAME: &'static str = "liars_dice";
    const VERSION: u32 = 1;
    const REFUSAL_DETAILS: bool = true;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules.aggregate_with_schema::<Player>().owned::<Player>();
        rules.aggregate_with_schema::<Room>().matches::<Room>().timed::<Room>();
        rules
            .command_with_schema::<account::Register>()
            .command_with_schema::<account::Refund>()
            .command_with_schema::<lobby::Open>()
            .command_with_schema::<lobby::Join>()
            .command_with_schema::<lobby::Leave>()
            .command_with_schema::<lobby::Start>()
            .command_with_schema::<play::Shake>()
            .command_with_schema::<play::Raise>()
            .command_with_schema::<play::Call>()
            .command_with_schema::<play::Forfeit>()
            .command_with_schema::<play::TimeOut>()
            .command_with_schema::<ending::Settle>()
            .command_with_schema::<ending::Void>();
    }
}

/// What every world of this game is opened with.
pub fn worlds() -> WorldBuilder {
    World::builder()
        .rules::<LiarsDice>()
        .projection::<tables::Lobby>()
        .projection::<tables::Ratings>()
        .bot(BOT, bot::Reckoner)
}
