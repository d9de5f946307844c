use turnlog_bench_work::{Figures, Load, Outcome};

use super::{heading, rounded};
use crate::{
    jobs::{Job, Keys},
    runner::{Runner, run},
};

/// One run each, since these figures hardly vary.
pub(crate) fn size(runner: &Runner, entries: usize) -> Outcome {
    let world = runner.scratch()?;
    let figure = |figures: &Figures, name| figures.get(name).copied().unwrap_or(f64::NAN);
    heading(&[&format!("At {} entries", rounded(entries as f64)), "Peak memory, MB"]);
    for (name, job) in [
        ("Write, 64 callers", Job::write(Load::new(64, entries), Keys::None)),
        ("Rebuild all read models", Job::RebuildAll),
        ("Export", Job::Export),
        ("Audit chain and replay", Job::AuditChainAndReplay),
    ] {
        let figures = run(&world.path, &job)?;
        println!("| {name} | {:.0} |", figure(&figures, "peak_mb"));
    }
    let bytes = run(&world.path, &Job::BytesOnDisk)?;
    heading(&["On disk", "Bytes an entry"]);
    println!("| The log, with its indexes | {:.0} |", figure(&bytes, "log"));
    println!("| Read models and snapshots | {:.0} |", figure(&bytes, "read_models"));
    Ok(())
}
