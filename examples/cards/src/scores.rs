use serde::{Deserialize, Serialize};
use turnlog::{Column, Plan, Projection, Row, Table};

use crate::round::{Round, RoundEvent};

#[derive(Debug, Serialize, Deserialize)]
pub struct Score {
    pub player: String,
    pub wins: u64,
}

impl Row for Score {
    const TABLE: Table = Table::new("scores", &[Column::text("player").key(), Column::integer("wins")]);
}

pub struct Scores;

impl Projection for Scores {
    const NAME: &'static str = "scores";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Score>().on::<Round>(|event, _, rows| {
            let RoundEvent::Won { player } = event else { return Ok(()) };
            let wins = rows.get::<Score>(player.lowercase())?.map_or(0, |score| score.wins);
            rows.put(&Score { player: player.lowercase().to_owned(), wins: wins + 1 })
        });
    }
}
