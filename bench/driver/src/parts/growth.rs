use turnlog_bench_work::Outcome;

use super::{BUSY, filled, heading, rounded};
use crate::{
    jobs::{Job, Keys},
    runner::{Runner, run},
};

pub(crate) fn growth(runner: &Runner, entries: usize) -> Outcome {
    let [short, long] = [entries / 10, entries].map(|entries| format!("{} entries", rounded(entries as f64)));
    look_ups(runner, entries, &["Milliseconds", &short, &long, "Ratio"])?;

    heading(&["Commands a second, 64 callers", "Empty log", &long, "Kept", "Longest wait ms"]);
    for (name, keys) in
        [("No keys", Keys::None), ("Time-ordered keys", Keys::TimeOrdered), ("Random keys", Keys::Random)]
    {
        // Each round leaves this log longer than the one before.
        let (grown, job) = (filled(runner, entries, keys)?, Job::write(BUSY, keys));
        let [empty, grown] = runner.in_turns([&|| run(&runner.scratch()?.path, &job), &|| run(&grown.path, &job)])?;
        let (before, after, longest) = (empty.of("rate"), grown.of("rate"), grown.highest("max_ms"));
        println!(
            "| {name} | {} | {} | {:.0}% | {longest:.0} |",
            rounded(before),
            rounded(after),
            100.0 * after / before
        );
    }
    Ok(())
}

fn look_ups(runner: &Runner, entries: usize, columns: &[&str]) -> Outcome {
    let (short, long) = (filled(runner, entries / 10, Keys::None)?, filled(runner, entries, Keys::None)?);
    let [short, long] = runner.in_turns([&|| run(&short.path, &Job::LookUp), &|| run(&long.path, &Job::LookUp)])?;
    heading(columns);
    let rows =
        [("Open the world", "open_ms"), ("Load a cold stream", "load_ms"), ("Read 50 lines of history", "history_ms")];
    for (name, figure) in rows {
        let (short, long) = (short.of(figure), long.of(figure));
        println!("| {name} | {short:.2} | {long:.2} | {:.2} × |", long / short);
    }
    Ok(())
}
