//! What goes on in a world of many short duels.

mod players;

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tokio::{task::JoinSet, time::sleep};
use turnlog::{Error, HistoryLine, StreamId, World};
use turnlog_bench_work::{Figures, Outcome};

use self::players::Players;

const SECOND: Duration = Duration::from_secs(1);

/// How long the players go on beside work that has no end of its own.
const WHILE: Duration = Duration::from_secs(4);

const PAST_READS: u32 = 2000;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Duels {
    Play(u64),
    ReadThePast,
    PlayAlone,
    PlayBesideHistory,
    PlayBesideSearches,
    PlayBesideRebuildOfHistory,
    PlayBesideRebuildOfStandings,
    PlayBesideRebuildOfIndexes,
}

pub(super) async fn run(place: &str, job: Duels) -> Outcome<Figures> {
    let world = &World::builder().built_in().storage_timeout(Duration::from_secs(600)).open(place).await?;
    let a_while = async {
        sleep(WHILE).await;
        Ok(())
    };
    let figures = match job {
        Duels::Play(duels) => Players::start(world, duels).finish(async { Ok(world.catch_up().await?) }).await,
        Duels::ReadThePast => read_the_past(world).await,
        Duels::PlayAlone => Players::beside(world, a_while).await,
        Duels::PlayBesideHistory => beside_history(world).await,
        Duels::PlayBesideSearches => beside_searches(world, place).await,
        Duels::PlayBesideRebuildOfHistory => beside_rebuild(world, "history", 150 * SECOND).await,
        Duels::PlayBesideRebuildOfStandings => beside_rebuild(world, "standings", 20 * SECOND).await,
        Duels::PlayBesideRebuildOfIndexes => beside_rebuild(world, "indexes", 150 * SECOND).await,
    };
    world.close().await?;
    figures
}

async fn some_duel(world: &World) -> Outcome<StreamId> {
    let first = world.list("duel").limit(1).await?.pop().ok_or("the world has no duel")?;
    Ok(world.catalog().stream("duel", &first.id)?)
}

/// Asks for a duel as it was when it ended. The first call of a process reads the times of the entries since.
async fn read_the_past(world: &World) -> Outcome<Figures> {
    let early = world.log().of_type("duel.play").first(1).await?.pop().ok_or("no duel was played")?;
    let stream = early.events().next().ok_or("it has no event")?.stream().clone();
    let time = early.mark().time().ok_or("it has no time")?;
    let mut figures = Figures::new();
    for (name, reads) in [("first_ms", 1), ("later_ms", PAST_READS)] {
        let start = Instant::now();
        for _ in 0..reads {
            world.state_json(stream.clone()).at(time).await?;
        }
        figures.insert(name.to_owned(), start.elapsed().as_secs_f64() * 1e3 / f64::from(reads));
    }
    Ok(figures)
}

async fn beside_history(world: &World) -> Outcome<Figures> {
    let (lines, mut reads) = (HistoryLine::of(some_duel(world).await?).limit(50), 0.0);
    let read_in_a_loop = async {
        let start = Instant::now();
        while start.elapsed() < WHILE {
            world.query(lines.clone()).await?;
            reads += 1.0;
        }
        Ok(())
    };
    let mut figures = Players::beside(world, read_in_a_loop).await?;
    figures.insert("reads".to_owned(), reads / WHILE.as_secs_f64());
    Ok(figures)
}

/// The rebuild is stopped after `longest`. The figure `finished` is 1 if it was done by then.
async fn beside_rebuild(world: &World, name: &str, longest: Duration) -> Outcome<Figures> {
    let (start, mut finished) = (Instant::now(), 0.0);
    let rebuild = async {
        match world.rebuild_named(name).stop_on(sleep(longest)).await {
            Ok(_) if start.elapsed() < longest => finished = 1.0,
            // One that is stopped while it deletes the old tables has taken effect.
            Ok(_) | Err(Error::Interrupted) => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    };
    let mut figures = Players::beside(world, rebuild).await?;
    figures.insert("finished".to_owned(), finished);
    Ok(figures)
}

/// Two searches that find nothing run in loops. Meanwhile the WAL's size is watched, and a health check is timed.
async fn beside_searches(world: &World, place: &str) -> Outcome<Figures> {
    let mut searches = JoinSet::new();
    for search in [world.log().actor("nobody".parse()?), world.log().of_type("duel.cancel")] {
        searches.spawn(async move { while search.clone().first(1).await.is_ok() {} });
    }
    let (mut wal_bytes, mut health_check) = (0, Duration::ZERO);
    let watch = async {
        let start = Instant::now();
        while start.elapsed() < 2 * WHILE {
            sleep(Duration::from_millis(10)).await;
            let asked = Instant::now();
            world.head().await?;
            health_check = health_check.max(asked.elapsed());
            wal_bytes = wal_bytes.max(std::fs::metadata(format!("{place}-wal"))?.len());
        }
        Ok(())
    };
    let mut figures = Players::beside(world, watch).await?;
    if searches.try_join_next().is_some() {
        return Err("a search failed".into());
    }
    figures.insert("wal_mb".to_owned(), wal_bytes as f64 / 1e6);
    figures.insert("health_ms".to_owned(), health_check.as_secs_f64() * 1e3);
    Ok(figures)
}
