use turnlog_bench_work::Outcome;

use super::{filled, heading, rounded};
use crate::{
    jobs::{Job, Keys},
    runner::{Runner, run},
};

pub(crate) fn audits(runner: &Runner, entries: usize) -> Outcome {
    let world = filled(runner, entries, Keys::None)?;
    let [times] = runner.in_turns([&|| run(&world.path, &Job::PartialAudits)])?;
    heading(&[&format!("Audit of {} entries", rounded(entries as f64)), "Time", "Share of the full one"]);
    let rows = [
        ("Full", "full_ms"),
        ("Without the derived data", "log_ms"),
        ("One duel", "stream_ms"),
        ("First with `--resume`", "first_ms"),
        ("Resumed after 10,000 new entries", "resumed_ms"),
    ];
    for (name, figure) in rows {
        println!("| {name} | {:.1} ms | {:.2}% |", times.of(figure), 100.0 * times.of(figure) / times.of("full_ms"));
    }
    Ok(())
}
