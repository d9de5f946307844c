use std::time::Instant;

use turnlog_bench_work::{Figures, Load, Outcome, rate};

use super::{heading, rounded};
use crate::{
    jobs::{Job, Keys},
    runner::{Runner, finish, run, start},
};

pub(crate) fn postgres(runner: &Runner, url: &str) -> Outcome {
    let (alone, busy) = (Load::new(1, 3_000), Load::new(64, 60_000));
    let results = runner.in_turns([
        &|| share(url, alone, 1, 1, false),
        &|| share(url, busy, 1, 1, false),
        &|| share(url, busy, 1, 1, true),
        &|| share(url, busy, 4, 1, false),
        &|| share(url, busy, 4, 4, false),
    ])?;
    heading(&["PostgreSQL", "Commands a second", "p99 ms"]);
    let names = [
        "1 caller",
        "1 process of 64 callers",
        "1 process of 64 callers, sealed",
        "4 processes of 16 callers, one world",
        "4 processes of 16 callers, a world each",
    ];
    for (name, result) in names.into_iter().zip(results) {
        println!("| {name} | {} | {:.1} |", rounded(result.of("rate")), result.of("p99_ms"));
    }
    Ok(())
}

/// The clock runs from before the first process starts until the last has ended. The p99 is the worst process's.
fn share(url: &str, whole: Load, processes: usize, worlds: usize, is_sealed: bool) -> Outcome<Figures> {
    let name = format!("bench_{:x}", fastrand::u64(..));
    let job = |process: usize, commands: usize| {
        let characters = whole.characters / processes;
        let load = Load { callers: whole.callers / processes, commands, characters, first: process * characters };
        Job::Write { load, keys: Keys::None, world: Some(format!("{name}_{}", process % worlds)), is_sealed }
    };
    (0..processes).try_for_each(|process| run(url, &job(process, 0)).map(drop))?;

    let started = Instant::now();
    let children = (0..processes).map(|process| start(url, &job(process, whole.commands / processes)));
    let results = children.collect::<Outcome<Vec<_>>>()?.into_iter().map(finish).collect::<Outcome<Vec<_>>>()?;
    let mut figures = rate(whole.commands as u64, started);
    let worst = results.iter().filter_map(|result| result.get("p99_ms").copied()).fold(0.0, f64::max);
    figures.insert("p99_ms".to_owned(), worst);
    Ok(figures)
}
