//! Rebuilds of several steps, in which one step is worked out while the step before is saved.

use std::{
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use rusqlite::Connection;
use serde::{Deserialize, Serialize};
use turnlog::{
    Column, History, Plan, Progress, Projection, Query, Row, Table, World,
    character::{self, Attack, Heal},
};

use crate::support::{Scratch, Test, create_characters, eventually};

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

fn discarded_tables(path: &Path) -> rusqlite::Result<u32> {
    let count = "SELECT count(*) FROM sqlite_schema WHERE type = 'table' AND name LIKE 'discarded%'";
    Connection::open(path)?.query_row(count, [], |row| row.get(0))
}

#[tokio::test]
async fn no_transaction_writes_or_drops_a_large_table_whole() -> Test {
    let scratch = Scratch::new()?;
    let builder = World::builder().built_in().catch_up_every(None);
    let world = builder.open(&scratch.path).await?;
    create_characters(&world, (0..6000).map(|number| format!("c{number}"))).await?;
    world.catch_up().await?;
    Connection::open(&scratch.path)?.execute_batch("CREATE VIEW mine AS SELECT * FROM view_levels")?;

    for name in ["levels", "history"] {
        let (steps, path) = (Arc::new(Mutex::new(Vec::new())), scratch.path.clone());
        let seen = steps.clone();
        let note = move |step: Progress| seen.lock().unwrap().push((step.done, discarded_tables(&path).unwrap()));
        // Only a handle's first step has a fixed size. Later ones grow with the machine's speed.
        builder.open(&scratch.path).await?.rebuild_named(name).on_progress(note).await?;

        let steps = steps.lock().unwrap();
        assert!(steps.iter().any(|(done, _)| (1..=1000).contains(done)), "{steps:?}");
        assert!(steps.iter().filter(|(_, discarded)| *discarded == 1).count() > 1, "{steps:?}");
        assert_eq!(discarded_tables(&scratch.path)?, 0);
    }
    let count = "SELECT count(*) FROM mine";
    assert_eq!(Connection::open(&scratch.path)?.query_row(count, [], |row| row.get::<_, u32>(0))?, 6000);
    assert!(world.audit().await?.is_clean());
    Ok(())
}

#[tokio::test]
async fn a_table_that_a_killed_rebuild_has_discarded_is_deleted_in_the_background() -> Test {
    let scratch = Scratch::new()?;
    let world = World::builder().catch_up_every(Some(Duration::from_millis(1))).open(&scratch.path).await?;
    let other = Connection::open(&scratch.path)?;
    other.execute_batch(
        "CREATE TABLE discarded_by_turnlog_0 AS
         WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 2000) SELECT n FROM numbers",
    )?;
    let swept = async {
        while discarded_tables(&scratch.path) != Ok(0) {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    eventually(swept).await?;
    Ok(world.close().await?)
}
