//! Read models that could get in the way of others, or of commands.

use serde::{Deserialize, Serialize};
use turnlog::{Column, Location, Plan, Projection, Query, Row, Table};

use crate::{
    releases::{
        first::{self, roll},
        tally::{Tally, totals},
    },
    support::{Test, play, start, status},
};

on_both_stores!(
    a_renamed_projection_and_its_older_self_never_both_count_an_event,
    a_read_model_whose_rows_cannot_be_written_holds_up_no_other,
    large_rows_make_short_steps,
);

struct Renamed;

impl Projection for Renamed {
    const NAME: &'static str = "renamed";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        Tally::plan(plan);
    }
}

async fn a_renamed_projection_and_its_older_self_never_both_count_an_event(location: &Location) -> Test {
    let old = first::program().projection::<Tally>().catch_up_every(None).open(location).await?;
    let new = first::program().projection::<Renamed>().catch_up_every(None).open(location).await?;
    play(&old, [start("r1")]).await?;
    assert_eq!(totals(&old).await?, [1, 1]);
    play(&new, [roll("r1")]).await?;
    assert_eq!(totals(&new).await?, [2, 2]);
    assert_eq!(totals(&old).await?, [2, 2]);
    Ok(())
}

/// A row of 6 MiB for each entry.
#[derive(Serialize, Deserialize)]
struct Note {
    position: u64,
    text: String,
}

#[derive(Serialize, Deserialize)]
struct Remark {
    position: u64,
    remark: String,
}

impl Row for Note {
    const TABLE: Table = Table::new("notes", &[Column::integer("position").key(), Column::text("text")]);
}

impl Row for Remark {
    const TABLE: Table = Table::new("notes", &[Column::integer("position").key(), Column::text("remark")]);
}

impl Projection for Note {
    const NAME: &'static str = "notes";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        let note = |position| Self { position, text: "x".repeat(6 << 20) };
        plan.table::<Self>().on_any(move |event, rows| rows.put(&note(event.position().get())));
    }
}

/// A later release of [`Note`], whose author has changed a column and forgotten to raise the version.
impl Projection for Remark {
    const NAME: &'static str = "notes";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Self>()
            .on_any(|event, rows| rows.put(&Self { position: event.position().get(), remark: event.describe() }));
    }
}

async fn a_read_model_whose_rows_cannot_be_written_holds_up_no_other(location: &Location) -> Test {
    first::program().projection::<Note>().open(location).await?.query(Query::<Note>::all()).await?;
    let world =
        first::program().projection::<Remark>().projection::<Tally>().catch_up_every(None).open(location).await?;
    play(&world, [start("r1")]).await?;

    assert!(world.catch_up().await.is_err_and(|error| error.to_string().contains("remark")));
    assert_eq!(status(&world, "tally").await?.lag, 0);
    Ok(())
}

async fn large_rows_make_short_steps(location: &Location) -> Test {
    let world = first::program().projection::<Note>().catch_up_every(None).open(location).await?;
    play(&world, [start("r1"), roll("r1"), roll("r1"), roll("r1")]).await?;

    let (report, reports) = std::sync::mpsc::channel();
    world.rebuild::<Note>().on_progress(move |step| report.send(step.done).unwrap_or(())).await?;
    assert_eq!(Vec::from_iter(reports.try_iter()), [0, 3, 4, 4]);
    assert_eq!(world.query(Query::<Note>::all().at_least("position", 4)).await?.len(), 1);
    Ok(())
}
