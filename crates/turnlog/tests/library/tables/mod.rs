//! Lobbies and leaderboards.

#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "these are tests")]

mod grants;
mod leaderboard;
mod private;

use serde::{Deserialize, Serialize};
use turnlog::{
    Caller, Column, Order, Plan, PlayerId, Projection, Readers, Row, Table, World,
    duel::{General, Muster, Troop, TroopEvent},
};

use crate::support::Test;

/// A troop, as if its force were a player.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Army {
    troop: String,
    owner: String,
    ally: String,
    /// Its id's length, and nothing for one of a single letter.
    size: Option<usize>,
}

impl Row for Army {
    const TABLE: Table = Table::new(
        "armies",
        &[Column::text("troop").key(), Column::text("owner"), Column::text("ally"), Column::integer("size")],
    )
    .indexed_by(&[
        &[Order::descending("size")],
        &[Order::ascending("owner"), Order::descending("size")],
        &[Order::ascending("ally")],
    ]);
}

const GRANTS: [&[Readers]; 6] = [
    &[],
    &[Readers::Everybody],
    &[Readers::PlayerIn("owner"), Readers::Role("support")],
    &[Readers::PlayerIn("owner"), Readers::PlayerIn("ally")],
    &[Readers::PlayerIn("size")],
    &[Readers::Role("")],
];
const NOBODY: usize = 0;
const EVERYBODY: usize = 1;
const OWNER_AND_SUPPORT: usize = 2;
const OWNER_AND_ALLY: usize = 3;
const A_NUMBER: usize = 4;
const NO_ROLE: usize = 5;

struct Armies<const GRANTED_TO: usize>;

impl<const GRANTED_TO: usize> Projection for Armies<GRANTED_TO> {
    const NAME: &'static str = "armies";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Army>().on_only::<Troop>(&["mustered"], |event, _, rows| {
            let TroopEvent::Mustered { troop, force, .. } = event else { return Ok(()) };
            let (troop, size) = (troop.to_string(), Some(troop.to_string().len()).filter(|&size| size > 1));
            rows.put(&Army { troop, owner: force.to_string(), ally: "cy".to_owned(), size })
        });
        for &readers in GRANTS[GRANTED_TO] {
            plan.grant::<Army>(readers);
        }
    }
}

async fn muster(world: &World, troop: &str, owner: &str) -> Test {
    world.submit(Muster::new(troop, owner, General::new("Guan Yu", 97, 75, 95)?)?).await?;
    Ok(())
}

/// Largest first, its troops are `dddd`, `bbb`, `ccc`, `ee`, `a` and `f`.
async fn world<const GRANTED_TO: usize>() -> Result<World, Box<dyn std::error::Error>> {
    let world = World::builder().built_in().projection::<Armies<GRANTED_TO>>().in_memory().await?;
    for (troop, owner) in [("a", "ann"), ("bbb", "bob"), ("ccc", "ann"), ("dddd", "bob"), ("ee", "ann"), ("f", "bob")] {
        muster(&world, troop, owner).await?;
    }
    Ok(world)
}

fn player(id: &str) -> Caller {
    PlayerId::new(id).unwrap().into()
}

fn troops(rows: &[Army]) -> Vec<&str> {
    rows.iter().map(|row| row.troop.as_str()).collect()
}
