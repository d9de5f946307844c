//! The Duel rule set: the generals of two enemy troops fight, with sealed decisions and dice that a player can check.
//!
//! [`Muster`] two troops and [`Start`] a duel. Then [`Play`] it, or fight one [`Turn`] at a time, while players
//! [`Choose`] how their generals fight. A [`Receipt`] lets anybody check a finished duel, and a [`Matchup`] measures
//! how two generals fare against each other. Programs reach this crate as `turnlog::duel`.

mod commands;
mod duel;
mod odds;
mod receipt;
mod refusal;
mod rehearsal;
mod seats;
mod troop;
mod values;

use turnlog_core::{Registrar, RuleSet};

pub use commands::{Appoint, Cancel, Choose, Forfeit, Muster, Play, Start, Turn};
pub use duel::{
    Blow, BlowOutcome, Duel, DuelEvent, DuelResult, DuelState, DuelView, Duelist, DuelistView, EndedBy, Origin,
    SeedSource, Stance,
};
pub use odds::{Matchup, Odds, Rate, Strategy};
pub use receipt::{Discrepancy, NoReceipt, Receipt};
pub use refusal::Refusal;
pub use troop::{Troop, TroopEvent, TroopResult, TroopView};
pub use values::{Decision, General, Nonce, Side, Tuning};

/// The rule set, with the aggregates [`Troop`] and [`Duel`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Rules;

impl RuleSet for Rules {
    const NAME: &'static str = "duel";
    /// Version 2 brought owners, the seats' rights, forfeits and cancellations.
    const VERSION: u32 = 2;
    const REFUSAL_DETAILS: bool = true;
    type Refusal = Refusal;

    fn register(rules: &mut Registrar<Self>) {
        rules
            .aggregate_with_schema::<Troop>()
            .aggregate_with_schema::<Duel>()
            .matches::<Duel>()
            .timed::<Duel>()
            .command_with_schema::<Muster>()
            .command_with_schema::<Appoint>()
            .command_with_schema::<Start>()
            .command_with_schema::<Choose>()
            .command_with_schema::<Turn>()
            .command_with_schema::<Play>()
            .command_with_schema::<Forfeit>()
            .command_with_schema::<Cancel>();
    }
}
