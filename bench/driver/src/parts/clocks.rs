use turnlog_bench_work::Outcome;

use super::{heading, rounded};
use crate::{
    jobs::Job,
    runner::{Runner, run},
};

const CLOCKS: u32 = 10_000;

pub(crate) fn clocks(runner: &Runner) -> Outcome {
    let [late] = runner.in_turns([&|| run(&runner.scratch()?.path, &Job::Clocks(CLOCKS))])?;
    heading(&["Clocks running", "Timers fired", "Late by: median", "99%", "At most"]);
    let [median, p99] = ["median_ms", "p99_ms"].map(|figure| late.of(figure));
    let (clocks, fired) = (rounded(CLOCKS.into()), rounded(late.of("fired")));
    println!("| {clocks} | {fired} | {median:.1} ms | {p99:.1} ms | {:.0} ms |", late.highest("longest_ms"));
    Ok(())
}
