//! Counts events in two tables. Its variants share a name and a version, so each takes the others' tables for its own.

use serde::{Deserialize, Serialize};
use turnlog::{Column, Error, Plan, Projection, ProjectionError, Query, Row, Table, World};

pub(crate) type Tally = Counting<1, 0, false>;
/// Counts each event twice, which shows whose tables are serving.
pub(crate) type Doubled = Counting<2, 0, false>;
pub(crate) type FailingAt<const POSITION: u64> = Counting<1, POSITION, false>;
pub(crate) type PanickingAt<const POSITION: u64> = Counting<1, POSITION, true>;

pub(crate) struct Counting<const STEP: u64, const FAILS_AT: u64, const PANICS: bool>;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Count<const BY_TYPE: bool> {
    name: String,
    events: u64,
}

const COLUMNS: &[Column] = &[Column::text("name").key(), Column::integer("events")];

impl<const BY_TYPE: bool> Row for Count<BY_TYPE> {
    const TABLE: Table = Table::new(if BY_TYPE { "by_type" } else { "by_stream" }, COLUMNS);
}

impl<const STEP: u64, const FAILS_AT: u64, const PANICS: bool> Projection for Counting<STEP, FAILS_AT, PANICS> {
    const NAME: &'static str = "tally";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Count<false>>().table::<Count<true>>().on_any(|event, rows| {
            let (stream, event_type) = (event.stream().to_string(), event.event_type().to_owned());
            let before = rows.get::<Count<false>>(&stream)?.map_or(0, |count| count.events);
            rows.put(&Count::<false> { name: stream, events: before + STEP })?;
            // Between the two writes, so that half an event would show.
            if event.position().get() == FAILS_AT {
                assert!(!PANICS, "the abacus broke");
                return Err(ProjectionError::new("the abacus broke"));
            }
            let before = rows.get::<Count<true>>(&event_type)?.map_or(0, |count| count.events);
            rows.put(&Count::<true> { name: event_type, events: before + STEP })
        });
    }
}

/// The sum of each table.
pub(crate) async fn totals(world: &World) -> Result<[u64; 2], Error> {
    let by_stream = world.query(Query::<Count<false>>::all()).await?;
    let by_type = world.query(Query::<Count<true>>::all()).await?;
    Ok([by_stream.iter().map(|count| count.events).sum(), by_type.iter().map(|count| count.events).sum()])
}
