use turnlog_bench_work::{Load, Outcome, PeerJob};

use super::{BUSY, heading, rounded};
use crate::{
    jobs::{Job, Keys},
    runner::{Runner, run, run_peer},
};

/// The peer folds a stream anew for each command, so it gets few enough commands to keep its streams short.
const PEER_COMMANDS: usize = 5_000;

pub(crate) fn writes(runner: &Runner) -> Outcome {
    heading(&["Commands a second", "turnlog", "cqrs-es", "Ratio", "rusqlite", "p99 ms", "Its p99", "Longest wait ms"]);
    let alone = Load::new(1, PEER_COMMANDS);
    row(runner, "1 caller", alone, Keys::None, 0)?;
    row(runner, "64 callers", BUSY, Keys::None, 0)?;
    row(runner, "64 callers, random keys", BUSY, Keys::Random, 0)?;
    row(runner, "1 caller, on a stream of 10,000 events", Load { characters: 1, ..alone }, Keys::None, 10_000)?;

    heading(&["Commands a second", "Without a key", "Sealed", "Ratio"]);
    sealed_row(runner, "1 caller", alone)?;
    sealed_row(runner, "64 callers", BUSY)
}

fn sealed_row(runner: &Runner, name: &str, load: Load) -> Outcome {
    let write =
        |is_sealed| run(&runner.scratch()?.path, &Job::Write { load, keys: Keys::None, world: None, is_sealed });
    let [plain, sealed] = runner.in_turns([&|| write(false), &|| write(true)])?.map(|result| result.of("rate"));
    println!("| {name} | {} | {} | {:.2} × |", rounded(plain), rounded(sealed), sealed / plain);
    Ok(())
}

fn row(runner: &Runner, name: &str, load: Load, keys: Keys, prefill: usize) -> Outcome {
    let ours = || {
        let world = runner.scratch()?;
        if prefill > 0 {
            run(&world.path, &Job::write(Load { commands: prefill, ..load }, keys))?;
        }
        run(&world.path, &Job::write(load, keys))
    };
    let peer = |connections| {
        let load = Load { commands: PEER_COMMANDS, ..load };
        run_peer(&runner.scratch()?.path, &PeerJob::Write { load, connections, prefill })
    };
    let plain = || run(&runner.scratch()?.path, &Job::PlainWrite(load));
    let [ours, one, ten, plain] = runner.in_turns([&ours, &|| peer(1), &|| peer(10), &plain])?;

    let (rate, peer_rate) = (ours.of("rate"), one.of("rate").max(ten.of("rate")));
    println!(
        "| {name} | {} | {} | {:.2} × | {} | {:.1} | {:.1} | {:.0} |",
        rounded(rate),
        rounded(peer_rate),
        rate / peer_rate,
        rounded(plain.of("rate")),
        ours.of("p99_ms"),
        one.of("p99_ms").min(ten.of("p99_ms")),
        ours.highest("max_ms"),
    );
    Ok(())
}
