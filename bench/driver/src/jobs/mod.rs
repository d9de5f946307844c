//! Single measurements.

mod audits;
mod clocks;
mod duels;
mod ours;
mod plain;
mod ranks;

use serde::{Deserialize, Serialize};
use turnlog_bench_work::{Figures, Load, Outcome};

pub(crate) use self::duels::Duels;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Job {
    Write { load: Load, keys: Keys, world: Option<String>, is_sealed: bool },
    RebuildLevels,
    RebuildAll,
    AuditChainAndReplay,
    AuditEverything,
    PartialAudits,
    Clocks(u32),
    Duels(Duels),
    Export,
    LookUp,
    Ranks { rows: usize, is_granted: bool, world: Option<String> },
    PlainWrite(Load),
    PlainReadModels,
    PlainScan,
    BytesOnDisk,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Keys {
    None,
    Random,
    TimeOrdered,
}

impl Job {
    pub(crate) fn write(load: Load, keys: Keys) -> Self {
        Self::Write { load, keys, world: None, is_sealed: false }
    }
}

pub(crate) fn run(place: &str, job: Job) -> Outcome<Figures> {
    let runtime = tokio::runtime::Runtime::new()?;
    let mut figures = match job {
        Job::Write { load, keys, world, is_sealed } => {
            runtime.block_on(ours::write(place, world, load, keys, is_sealed))
        }
        Job::RebuildLevels => runtime.block_on(ours::per_entry(place, ours::rebuild_levels)),
        Job::RebuildAll => runtime.block_on(ours::per_entry(place, async |world| Ok(world.rebuild_all().await?))),
        Job::AuditChainAndReplay => runtime.block_on(ours::per_entry(place, ours::audit_chain_and_replay)),
        Job::AuditEverything => runtime.block_on(ours::per_entry(place, ours::audit_everything)),
        Job::PartialAudits => runtime.block_on(audits::partial(place)),
        Job::Clocks(duels) => runtime.block_on(clocks::lateness(place, duels)),
        Job::Duels(job) => runtime.block_on(duels::run(place, job)),
        Job::Export => runtime.block_on(ours::per_entry(place, ours::export)),
        Job::LookUp => runtime.block_on(ours::look_up(place)),
        Job::Ranks { rows, is_granted, world } => runtime.block_on(ranks::measure(place, world, rows, is_granted)),
        Job::PlainWrite(load) => plain::write(place, load),
        Job::PlainReadModels => plain::write_read_models(place),
        Job::PlainScan => plain::scan(place),
        Job::BytesOnDisk => plain::bytes_on_disk(place),
    }?;
    figures.extend(peak_megabytes(std::process::id()).map(|peak| ("peak_mb".to_owned(), peak)));
    Ok(figures)
}

/// Only Linux tells.
pub(crate) fn peak_megabytes(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let kibibytes = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB"))?;
    Some(kibibytes.parse::<f64>().ok()? * 1024.0 / 1e6)
}
