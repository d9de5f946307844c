//! The audits that read only part of a log, beside the one that reads it all.

use std::time::Instant;

use turnlog::{
    Audit, World,
    character::{Attack, Create, Heal},
    duel::{General, Muster, Start, Turn},
};
use turnlog_bench_work::{Figures, Outcome};

const NEW_ENTRIES: usize = 10_000;

/// Adds a duel, fought turn by turn, and then the new entries.
pub(super) async fn partial(place: &str) -> Outcome<Figures> {
    let (world, name) = (World::open(place).await?, format!("{:x}", fastrand::u64(..)));
    let troops = ["attacker", "defender"].map(|side| format!("{name} {side}"));
    for troop in &troops {
        world.submit(Muster::new(troop, troop, General::new(troop, 80, 70, 60)?)?).await?;
    }
    world.submit(Start::new(&name, &troops[0], &troops[1])?).await?;
    while world.submit(Turn::new(&name)?).await.is_ok() {}
    world.catch_up().await?;

    let progress = tempfile::tempdir_in(std::path::Path::new(place).parent().ok_or("no folder")?)?;
    let progress = progress.path().join("progress");
    let mut figures = Figures::new();
    figures.insert("full_ms".to_owned(), timed(world.audit()).await?);
    figures.insert("log_ms".to_owned(), timed(world.audit().skip_derived()).await?);
    figures.insert("stream_ms".to_owned(), timed(world.audit().stream(world.catalog().stream("duel", &name)?)).await?);
    figures.insert("first_ms".to_owned(), timed(world.audit().resume(&progress)).await?);

    let mut results = Vec::new();
    for number in 0..NEW_ENTRIES / 4 {
        let (one, other) = (format!("{name} {number}"), format!("{name} {number}b"));
        results.push(world.submit(Create::new(&one)?).enqueue().await);
        results.push(world.submit(Create::new(&other)?).enqueue().await);
        results.push(world.submit(Attack::with_damage(&one, &other, 10)?).enqueue().await);
        results.push(world.submit(Heal::new(&other, 10)?).enqueue().await);
    }
    for result in results {
        result.await?;
    }
    world.catch_up().await?;
    figures.insert("resumed_ms".to_owned(), timed(world.audit().resume(&progress)).await?);
    world.close().await?;
    Ok(figures)
}

async fn timed(audit: Audit) -> Outcome<f64> {
    let start = Instant::now();
    if !audit.await?.is_clean() {
        return Err("the audit is not clean".into());
    }
    Ok(start.elapsed().as_secs_f64() * 1e3)
}
