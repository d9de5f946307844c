//! Runs jobs in processes of their own, in turns.

use std::{
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use serde::Serialize;
use tempfile::TempDir;
use turnlog_bench_work::{Figures, Outcome, PeerJob};

use crate::jobs::Job;

pub(crate) struct Runner {
    folder: TempDir,
    rounds: u8,
}

/// Each figure's median over the rounds.
pub(crate) struct Medians(Vec<Figures>);

/// A database that is deleted when this is dropped.
pub(crate) struct Scratch {
    pub(crate) path: String,
    _folder: TempDir,
}

pub(crate) type Contender<'a> = &'a dyn Fn() -> Outcome<Figures>;

impl Runner {
    pub(crate) fn new(folder: &Path, rounds: u8) -> Outcome<Self> {
        std::fs::create_dir_all(folder)?;
        Ok(Self { folder: tempfile::tempdir_in(folder)?, rounds })
    }

    pub(crate) fn scratch(&self) -> Outcome<Scratch> {
        let folder = tempfile::tempdir_in(&self.folder)?;
        Ok(Scratch { path: folder.path().join("bench.db").display().to_string(), _folder: folder })
    }

    /// Every contender runs once in each round, so that a slow spell of the machine falls on all of them.
    pub(crate) fn in_turns<const N: usize>(&self, contenders: [Contender<'_>; N]) -> Outcome<[Medians; N]> {
        let mut results = [(); N].map(|()| Medians(Vec::new()));
        for _ in 0..self.rounds {
            for (contender, Medians(rounds)) in contenders.iter().zip(&mut results) {
                rounds.push(contender()?);
            }
        }
        Ok(results)
    }
}

impl Medians {
    pub(crate) fn of(&self, figure: &str) -> f64 {
        median(self.0.iter().filter_map(|round| round.get(figure).copied()).collect())
    }

    pub(crate) fn highest(&self, figure: &str) -> f64 {
        self.0.iter().filter_map(|round| round.get(figure).copied()).fold(f64::NAN, f64::max)
    }
}

pub(crate) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

pub(crate) fn run(place: &str, job: &Job) -> Outcome<Figures> {
    finish(start(place, job)?)
}

pub(crate) fn start(place: &str, job: &Job) -> Outcome<Child> {
    spawn(Command::new(std::env::current_exe()?).arg("--job"), place, job)
}

/// Builds the peer first if need be.
pub(crate) fn run_peer(place: &str, job: &PeerJob) -> Outcome<Figures> {
    let manifest = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../peer/Cargo.toml");
    // Found on the path, so that rustup fixes the toolchain. Otherwise a dependency's `rust-toolchain` file chooses it.
    let mut cargo = Command::new("cargo");
    finish(spawn(cargo.args(["run", "--quiet", "--release", "--manifest-path"]).arg(manifest).arg("--"), place, job)?)
}

fn spawn(program: &mut Command, place: &str, job: &impl Serialize) -> Outcome<Child> {
    Ok(program.arg(place).arg(serde_json::to_string(job)?).stdout(Stdio::piped()).spawn()?)
}

pub(crate) fn finish(child: Child) -> Outcome<Figures> {
    let output = child.wait_with_output()?;
    if !output.status.success() {
        return Err(format!("a job failed: {}", output.status).into());
    }
    Ok(serde_json::from_slice(&output.stdout)?)
}
