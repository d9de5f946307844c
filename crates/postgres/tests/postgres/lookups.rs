//! A projection's lookups are gathered on PostgreSQL, which must change nothing that it makes.

use serde::{Deserialize, Serialize};
use turnlog::{Column, Error, Location, Plan, Projection, ProjectionError, Query, Row, Table};

use crate::support::*;

const FATAL: u64 = 70;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Link {
    id: u64,
    next: u64,
}

impl Row for Link {
    const TABLE: Table = Table::new("links", &[Column::integer("id").key(), Column::integer("next")]);
}

impl Projection for Link {
    const NAME: &'static str = "links";
    const VERSION: u32 = 1;

    /// Each lookup depends on the one before, and on what earlier events wrote and deleted.
    fn plan(plan: &mut Plan) {
        plan.table::<Self>().on_any(|event, rows| {
            let position = event.position().get();
            let mut id = position;
            for hop in 0..8 {
                id = (rows.get::<Self>(id)?.map_or(id, |link| link.next) * 7 + hop) % 211;
            }
            rows.put(&Self { id, next: position })?;
            rows.delete::<Self>((id + position) % 211)?;
            if position == FATAL { Err(ProjectionError::new(format!("stuck at {id}"))) } else { Ok(()) }
        });
    }
}

/// The rows after each of a few steps, and then how it stalls.
async fn course(location: Location) -> (Vec<Vec<Link>>, String) {
    let world = builder().projection::<Link>().catch_up_every(None).open(location).await.unwrap();
    set_the_scene(&world).await;
    let mut steps = Vec::new();
    loop {
        for _ in 0..20 {
            world.submit(attack()).await.unwrap();
        }
        match world.query(Query::all()).await {
            Ok(rows) => steps.push(rows),
            Err(stall) => {
                assert!(matches!(stall, Error::Stalled { position, .. } if position.get() == FATAL), "{stall}");
                world.catch_up().await.unwrap();
                assert_clean(&world).await;
                return (steps, stall.to_string());
            }
        }
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn lookups_that_depend_on_each_other_give_the_rows_and_the_stall_that_sqlite_gives() {
    assert_eq!(course(Schema::new().location()).await, course(Location::memory()).await);
}
