//! A leaderboard, asked as a player asks it.

mod connection;

use std::time::Instant;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use turnlog::{
    Caller, Column, Location, Order, Plan, PlayerId, Projection, Query, Readers, Row, Table, World,
    character::{self, Character, Create},
};
use turnlog_bench_work::{Figures, Outcome};

use self::connection::Connection;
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
    let anybody = || format!("p{}-{}", fastrand::usize(..entries), fastrand::usize(..PLAYERS_PER_ENTRY));
    let rank = milliseconds(async || {
        world.rank(board.clone(), anybody()).await?.ok_or("a player has no rank")?;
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
        ("http_rank_ms", rank_over_http(&world, is_granted, anybody).await?),
    ];
    world.close().await?;
    Ok(figures.map(|(name, figure)| (name.to_owned(), figure)).into())
}

/// The one request that a leaderboard's page makes: the best ten, and a player's own row and rank.
async fn rank_over_http(world: &World, is_granted: bool, anybody: impl Fn() -> String) -> Outcome<f64> {
    let mut connection = Connection::to(world).await?;
    if is_granted {
        connection.become_player("reader")?;
    }
    milliseconds(async || {
        let request = format!("GET /v1/tables/ratings?order=-rating&limit=10&rank.player={}", anybody());
        connection.ask(&request, "")?.get("rank").and_then(Value::as_u64).ok_or("a player has no rank")?;
        Ok(())
    })
    .await
}

async fn milliseconds(mut ask: impl AsyncFnMut() -> Outcome) -> Outcome<f64> {
    let mut times = Vec::new();
    for _ in 0..SAMPLES {
        let start = Instant::now();
        ask().await?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
    }
    Ok(median(times))
}
