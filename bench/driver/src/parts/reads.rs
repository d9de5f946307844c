use turnlog_bench_work::{Outcome, PeerJob};

use super::{filled, heading, rounded};
use crate::{
    jobs::{Job, Keys},
    runner::{Runner, run, run_peer},
};

pub(crate) fn reads(runner: &Runner, entries: usize) -> Outcome {
    let (world, theirs) = (filled(runner, entries, Keys::None)?, runner.scratch()?);
    run_peer(&theirs.path, &PeerJob::Fill(entries))?;
    let job = |job| run(&world.path, &job);
    let peer = |connections| run_peer(&theirs.path, &PeerJob::Fold { connections });
    let row = |name: &str, ours: f64, other: &str, theirs: f64| {
        println!("| {name} | {} | {other} | {} | {:.2} × |", rounded(ours), rounded(theirs), ours / theirs);
    };
    heading(&[&format!("Entries a second, of {}", rounded(entries as f64)), "turnlog", "Beside", "Its rate", "Ratio"]);

    let [ours, one, ten] = runner.in_turns([&|| job(Job::RebuildLevels), &|| peer(1), &|| peer(10)])?;
    row("Rebuild `levels`", ours.of("rate"), "cqrs-es, folding in memory", one.of("rate").max(ten.of("rate")));

    let [ours, plain] = runner.in_turns([&|| job(Job::RebuildAll), &|| job(Job::PlainReadModels)])?;
    row("Rebuild all read models", ours.of("rate"), "rusqlite, writing whole lines", plain.of("rate"));

    let [ours, plain] = runner.in_turns([&|| job(Job::AuditChainAndReplay), &|| job(Job::PlainScan)])?;
    row("Audit chain and replay", ours.of("rate"), "rusqlite, parsing and hashing", plain.of("rate"));

    let [audit, export] = runner.in_turns([&|| job(Job::AuditEverything), &|| job(Job::Export)])?;
    println!("| Audit with derived data | {} | | | |", rounded(audit.of("rate")));
    println!("| Export | {} | | | |", rounded(export.of("rate")));
    Ok(())
}
