//! The benchmark's tables, each printed as Markdown.

mod audits;
mod clocks;
mod duels;
mod growth;
mod postgres;
mod ranks;
mod reads;
mod size;
mod writes;

pub(crate) use audits::audits;
pub(crate) use clocks::clocks;
pub(crate) use duels::duels;
pub(crate) use growth::growth;
pub(crate) use postgres::postgres;
pub(crate) use ranks::ranks;
pub(crate) use reads::reads;
pub(crate) use size::size;
use turnlog_bench_work::{Load, Outcome};
pub(crate) use writes::writes;

use crate::{
    jobs::{Job, Keys},
    runner::{Runner, Scratch, run},
};

/// 64 callers, for long enough to take in checkpoints and several steps of the read models.
const BUSY: Load = Load::new(64, 100_000);

fn heading(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

/// A rate with thousands set apart, rounded to three digits.
fn rounded(rate: f64) -> String {
    let unit = 10f64.powf((rate.log10().floor() - 2.0).max(0.0));
    let digits = format!("{:.0}", (rate / unit).round() * unit);
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A new world with about this many entries.
fn filled(runner: &Runner, entries: usize, keys: Keys) -> Outcome<Scratch> {
    let world = runner.scratch()?;
    run(&world.path, &Job::write(Load::new(500, entries), keys))?;
    Ok(world)
}
