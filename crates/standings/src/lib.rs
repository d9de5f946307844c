//! The `standings` read model: each troop's record, and the duels that wait for a player.
//!
//! Programs reach this crate through `turnlog`.

mod standing;
mod waiting;

use turnlog_core::{Plan, Projection};
use turnlog_duel::{Duel, Troop};

pub use standing::Standing;
pub use waiting::WaitingDuel;

/// The projection that keeps the tables of [`Standing`] and [`WaitingDuel`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Standings;

impl Projection for Standings {
    const NAME: &'static str = "standings";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table_with_schema::<Standing>()
            .table_with_schema::<WaitingDuel>()
            .on_only::<Troop>(standing::EVENTS, standing::follow)
            .on_only::<Duel>(waiting::EVENTS, waiting::follow);
    }
}
