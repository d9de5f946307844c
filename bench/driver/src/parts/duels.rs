use std::{
    env::{self, consts::EXE_SUFFIX},
    io::Read,
    path::Path,
    process::{Command, Stdio},
};

use turnlog_bench_work::{Figures, Outcome};

use super::{heading, rounded};
use crate::{
    jobs::{Duels, Job, peak_megabytes},
    runner::{Runner, run},
};

/// The rate of writing is compared within this many duels, however many the world gets.
const COMPARED: u64 = 100_000;

/// One world serves every row, so each is measured once.
pub(crate) fn duels(runner: &Runner, duels: u64) -> Outcome {
    let program = env::current_exe()?.with_file_name(format!("turnlog{EXE_SUFFIX}"));
    if !program.exists() {
        return Err(format!("build {} first: cargo build --release --bin turnlog", program.display()).into());
    }
    let world = runner.scratch()?;
    let job = |job| run(&world.path, &Job::Duels(job)).map(Measured);
    let (tenth, all) = (duels.min(COMPARED) / 10, rounded(duels as f64));
    let [small, large] = [tenth, 10 * tenth].map(|duels| rounded(duels as f64));
    heading(&["Short duels under random ids", "Measured"]);

    let (first, near) = (job(Duels::Play(tenth))?, job(Duels::ReadThePast)?);
    job(Duels::Play(8 * tenth))?;
    let (last, far) = (job(Duels::Play(tenth))?, job(Duels::ReadThePast)?);
    println!("| Writing the last tenth of {large} duels, against the first | {} |", last.against(first.of("rate")));
    let [later, cold] = ["later_ms", "first_ms"].map(|name| format!("{:.2} and {:.2} ms", near.of(name), far.of(name)));
    println!("| A state at a time, at {small} and at {large} duels | {later}; a process's first: {cold} |");

    job(Duels::Play(duels - 10 * tenth))?;
    let bytes = std::fs::metadata(&world.path)?.len() as f64;
    println!("| Disk at {all} duels | {:.1} kB a duel |", bytes / duels as f64 / 1e3);
    let audit = Measured(run(&world.path, &Job::AuditEverything)?);
    println!(
        "| Peak memory of the audit | {:.0} MB, at {} entries a second |",
        audit.of("peak_mb"),
        rounded(audit.of("rate"))
    );
    for verb in ["standings", "query standings --order draws"] {
        println!("| Peak memory of `{verb}` into a pipe | {:.0} MB |", peak_into_a_pipe(&program, &world.path, verb)?);
    }

    let (before, history, after) = (job(Duels::PlayAlone)?, job(Duels::PlayBesideHistory)?, job(Duels::PlayAlone)?);
    let alone = (before.of("rate") + after.of("rate")) / 2.0;
    println!(
        "| Commands alone | {} a second; longest wait {:.0} ms |",
        rounded(alone),
        before.of("max_ms").max(after.of("max_ms"))
    );
    let reads = rounded(history.of("reads"));
    println!("| Beside a client that reads history in a loop | {}; {reads} reads a second |", history.against(alone));
    let searches = job(Duels::PlayBesideSearches)?;
    let (wal, health) = (searches.of("wal_mb"), searches.of("health_ms"));
    let extremes = format!("the WAL at most {wal:.0} MB, a health check {health:.0} ms");
    println!("| Beside two looping searches | {}; {extremes} |", searches.against(alone));
    for (name, rebuild) in [
        ("history", Duels::PlayBesideRebuildOfHistory),
        ("standings", Duels::PlayBesideRebuildOfStandings),
        ("indexes", Duels::PlayBesideRebuildOfIndexes),
    ] {
        let during = job(rebuild)?;
        let end = if during.of("finished") > 0.0 { "done" } else { "stopped" };
        println!("| During `rebuild {name}`, {end} after {:.0} s | {} |", during.of("seconds"), during.against(alone));
    }
    Ok(())
}

struct Measured(Figures);

impl Measured {
    fn of(&self, figure: &str) -> f64 {
        self.0.get(figure).copied().unwrap_or(f64::NAN)
    }

    fn against(&self, other_rate: f64) -> String {
        let (rate, wait) = (self.of("rate"), self.of("max_ms"));
        format!("{:.0}%, or {} commands a second; longest wait {wait:.0} ms", 100.0 * rate / other_rate, rounded(rate))
    }
}

/// The program cannot end while its pipe is full, so its peak is read along with its output.
fn peak_into_a_pipe(program: &Path, world: &str, verb: &str) -> Outcome<f64> {
    let mut child = Command::new(program).args(["--db", world]).args(verb.split(' ')).stdout(Stdio::piped()).spawn()?;
    let (mut output, mut piece, mut peak) = (child.stdout.take().ok_or("no pipe")?, [0; 1 << 15], f64::NAN);
    while output.read(&mut piece)? > 0 {
        peak = peak_megabytes(child.id()).unwrap_or(peak);
    }
    if !child.wait()?.success() {
        return Err(format!("`turnlog {verb}` failed").into());
    }
    Ok(peak)
}
