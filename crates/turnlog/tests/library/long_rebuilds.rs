//! Rebuilds of several steps, in which one step is worked out while the step before is saved.

use std::sync::{Arc, Mutex};

use serde::{Deserialize, Serialize};
use turnlog::{
    Column, History, Plan, Projection, Query, Row, Table, World,
    character::{self, Attack, Heal},
};

use crate::support::{Test, create_characters};

/// Each event's row depends on the one that the event before left.
#[derive(Serialize, Deserialize)]
struct Counter {
    id: u8,
    events: u64,
}

impl Row for Counter {
    const TABLE: Table = Table::new("counter", &[Column::integer("id").key(), Column::integer("events")]);
}

impl Projection for Counter {
    const NAME: &'static str = "counter";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Self>().on_any(|_, rows| {
            let events = rows.get::<Self>(0).ok().flatten().map_or(0, |row| row.events) + 1;
            rows.put(&Self { id: 0, events })
        });
    }
}

#[tokio::test]
async fn no_step_is_lost_or_sees_stale_rows() -> Test {
    let world = World::builder().rules::<character::Rules>().projection::<Counter>().catch_up_every(None);
    let world = world.in_memory().await?;
    // Steps are limited in bytes too, so long ids make for several of them in a short log.
    let [ann, bob] = ["🐉", "🐅"].map(|letter| letter.repeat(128));
    create_characters(&world, [&ann, &bob]).await?;
    let mut results = Vec::new();
    for _ in 0..3600 {
        results.push(world.submit(Attack::with_damage(&ann, &bob, 1)?).enqueue().await);
        results.push(world.submit(Heal::new(&bob, 1)?).enqueue().await);
    }
    let mut events = 2;
    for result in results {
        events += result.await?.events().len() as u64;
    }

    let steps = Arc::new(Mutex::new(std::collections::BTreeSet::new()));
    let seen = steps.clone();
    world.rebuild::<Counter>().on_progress(move |step| seen.lock().unwrap().extend([step.done])).await?;
    world.rebuild::<History>().await?;

    assert!(steps.lock().unwrap().len() > 2, "{steps:?}");
    assert_eq!(world.query(Query::<Counter>::all()).await?[0].events, events);
    assert_eq!(world.query_table("history").await?.len() as u64, events);
    Ok(())
}
