//! A leaderboard, asked as a player asks it.

use std::time::Instant;

use serde::{Deserialize, Serialize};
use turnlog::{
    Caller, Column, Location, Order, Plan, PlayerId, Projection, Query, Readers, Row, Table, World,
    character::{self, Character, Create},
};
use turnlog_bench_work::{Figures, Outcome};

use crate::runner::median;

/// The log is not what is measured here, so each entry brings many players.
const PLAYERS_PER_ENTRY: usize = 1000;
const SAMPLES: usize = 101;

#[derive(Serialize, Deserialize)]
struct Rating {
    player: String,
    rating: u32,
}

impl Row for Rating {
    const TABLE: Table = Table::new("ratings", &[Column::text("player").key(), Column::integer("rating")])
        .indexed_by(&[&[Order::descending("rating")]]);
}

impl Projection for Rating {
    const NAME: &'static str = "ratings";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Self>().on_only::<Character>(&["created"], |_, recorded, rows| {
            let mut dice = fastrand::Rng::with_seed(recorded.position().get());
            (0..PLAYERS_PER_ENTRY).try_for_each(|number| {
                let rating = dice.u32(..1500) + dice.u32(..1500);
                rows.put(&Self { player: format!("{}-{number}", recorded.stream().id()), rating })
            })
        });
    }
}

/// `place` must hold no world yet. Only a table that is granted has tallies.
pub(super) async fn measure(place: &str, schema: Option<String>, rows: usize, is_granted: bool) -> Outcome<Figures> {
    let (mut builder, mut caller) =
        (World::builder().rules::<character::Rules>().projection::<Rating>(), Caller::host());
    if is_granted {
        (builder, caller) = (builder.grant::<Rating>(Readers::Everybody), PlayerId::new("reader")?.into());
    }
    let world = builder.open(schema.into_iter().fold(Location::from(place), Location::world)).await?;
    let (entries, start) = (rows.div_ceil(PLAYERS_PER_ENTRY).max(1), Instant::now());
    for entry in 0..entries {
        world.submit(Create::new(format!("p{entry}"))?).await?;
    }
    world.catch_up().await?;
    let fill = start.elapsed().as_secs_f64();

    let board = Query::<Rating>::all().descending("rating").limit(100).read_by(caller);
    let late = world.page(board.clone().below("rating", 300).limit(1)).await?.cursor.ok_or("there are too few rows")?;
    let rank = milliseconds(async || {
        let player = format!("p{}-{}", fastrand::usize(..entries), fastrand::usize(..PLAYERS_PER_ENTRY));
        world.rank(board.clone(), player).await?.ok_or("a player has no rank")?;
        Ok(())
    });
    let figures = [
        ("fill_s", fill),
        ("rank_ms", rank.await?),
        ("count_ms", milliseconds(async || Ok(world.count(board.clone()).await.map(drop)?)).await?),
        ("first_page_ms", milliseconds(async || Ok(world.page(board.clone()).await.map(drop)?)).await?),
        (
            "late_page_ms",
            milliseconds(async || Ok(world.page(board.clone().after(late.clone())).await.map(drop)?)).await?,
        ),
    ];
    world.close().await?;
    Ok(figures.map(|(name, figure)| (name.to_owned(), figure)).into())
}

async fn milliseconds(ask: impl AsyncFn() -> Outcome) -> Outcome<f64> {
    let mut times = Vec::new();
    for _ in 0..SAMPLES {
        let start = Instant::now();
        ask().await?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(median(times))
}
