//! Measures turnlog beside cqrs-es and plain rusqlite. docs/performance.md gives the method.

mod jobs;
mod parts;
mod runner;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};
use turnlog_bench_work::Outcome;

use crate::runner::Runner;

/// Measures turnlog beside cqrs-es and plain rusqlite, in turns, and prints medians and ratios.
#[derive(Parser)]
struct Options {
    /// What to measure
    #[arg(default_values = ["writes", "reads", "growth"])]
    parts: Vec<Part>,
    /// How often each figure is measured
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    rounds: u8,
    /// The length of the long log
    #[arg(long, default_value_t = 1_000_000)]
    entries: usize,
    /// How many duels the part `duels` plays
    #[arg(long, default_value_t = 300_000, value_parser = clap::value_parser!(u64).range(10..))]
    duels: u64,
    /// A folder on the disk to measure, which must not be one in memory
    #[arg(long, default_value = "target")]
    folder: PathBuf,
    /// A scratch server for the part `postgres`, which leaves its schemas there
    #[arg(long, env = "TURNLOG_TEST_POSTGRES", hide_env_values = true)]
    postgres: Option<String>,
    /// Each measurement has a process of its own, which is started with this.
    #[arg(long, hide = true, num_args = 2)]
    job: Vec<String>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    /// Commands a second, and how long they wait
    Writes,
    /// Rebuilding and auditing the long log
    Reads,
    /// Auditing one match of the long log, and resuming an audit
    Audits,
    /// How late timers take effect
    Clocks,
    /// Many short duels under random ids: disk, memory, and commands beside readers and rebuilds
    Duels,
    /// What changes as the log grows
    Growth,
    /// A rank, a count and pages of a leaderboard with --entries rows; with --postgres on both stores
    Ranks,
    /// Peak memory, and bytes on disk
    Size,
    /// One and four processes, on one and four worlds
    Postgres,
}

fn main() -> Outcome {
    let options = Options::parse();
    if let [place, job] = &options.job[..] {
        println!("{}", serde_json::to_string(&jobs::run(place, serde_json::from_str(job)?)?)?);
        return Ok(());
    }
    let runner = Runner::new(&options.folder, options.rounds)?;
    options.parts.iter().try_for_each(|part| match part {
        Part::Writes => parts::writes(&runner),
        Part::Reads => parts::reads(&runner, options.entries),
        Part::Audits => parts::audits(&runner, options.entries),
        Part::Clocks => parts::clocks(&runner),
        Part::Duels => parts::duels(&runner, options.duels),
        Part::Growth => parts::growth(&runner, options.entries),
        Part::Ranks => parts::ranks(&runner, options.entries, options.postgres.as_deref()),
        Part::Size => parts::size(&runner, options.entries),
        Part::Postgres => parts::postgres(&runner, options.postgres.as_deref().ok_or("give --postgres URL")?),
    })
}
