//! What an audit says.

mod excerpt;
mod fault;
mod findings;

pub use excerpt::Excerpt;
pub use fault::{Check, Fault, FaultKind};
pub(crate) use findings::Findings;
use schemars::JsonSchema;
use serde::Serialize;
use turnlog_core::{Head, Position};

/// What an audit found, and how much it looked at.
///
/// It is for the operator: a [`Fault`]'s excerpts come from the raw log, and may hold secrets.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
#[must_use = "an audit that finds faults still succeeds: ask `is_clean`"]
pub struct AuditReport {
    /// Whether every check that ran covered everything and found nothing.
    ok: bool,
    /// How many entries were read.
    pub entries: u64,
    /// The last of them. Keep it elsewhere if the report is clean and not of one stream, and give it to the next audit.
    pub head: Head,
    /// What each check covered.
    pub checks: Checks,
    /// What an audit of one stream, or a resumed one, did not look at, a sentence each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub left_out: Vec<String>,
    /// How many faults were found, listed or not.
    pub fault_count: u64,
    /// The first faults of each kind: by check, then by position, with those that have none last.
    pub faults: Vec<Fault>,
}

/// What each check covered. One that did not run is absent.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Checks {
    /// The entries whose hash was verified. That of an entry after a gap cannot be.
    pub chain: Coverage,
    /// The entries that were decided again. Unchecked are those of unknown rules, and those that an earlier fault
    /// has left without a state to be decided on.
    pub replay: Option<Coverage>,
    /// An export has no derived data.
    pub derived: Option<DerivedCoverage>,
    /// The entries up to the last kept head that holds count as checked. It says nothing of later ones.
    pub head: Option<Coverage>,
    /// The entries that were held against the seals of the trusted keys.
    pub seal: Option<Coverage>,
    /// This one counts receipts, and not entries.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub receipt: Option<Coverage>,
}

/// How many entries a check could and could not judge.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Coverage {
    /// Those that it judged, whether it found them good or bad.
    pub checked: u64,
    /// The others.
    pub unchecked: u64,
}

/// How much derived data was compared with the log.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DerivedCoverage {
    /// For each read model that is stored, the entries up to its checkpoint.
    pub read_models: std::collections::BTreeMap<String, u64>,
    /// The rows of those read models.
    pub rows: u64,
    /// The snapshots.
    pub snapshots: u64,
}

impl AuditReport {
    pub(crate) fn new(entries: u64, head: Head, checks: Checks, findings: Findings, rebuild_command: &str) -> Self {
        let (mut faults, fault_count) = findings.into_sorted();
        for fault in &mut faults {
            fault.advise(rebuild_command);
        }
        // If the log itself has faults, a read model may be the last record of what it once held, and a rebuild would
        // erase that.
        if faults.iter().any(|fault| fault.position.is_some() && fault.kind != FaultKind::NotReplayed) {
            for fault in faults.iter_mut().filter(|fault| fault.repair.is_some()) {
                fault.message += ", but from a log that has faults itself: look into those first";
            }
        }
        let is_whole = checks.chain.unchecked == 0 && checks.replay.is_none_or(|replay| replay.unchecked == 0);
        Self { ok: is_whole && fault_count == 0, entries, head, checks, left_out: Vec::new(), fault_count, faults }
    }

    /// Whether every check that ran covered everything and found nothing. In JSON this is `ok`.
    pub fn is_clean(&self) -> bool {
        self.ok
    }
}

impl DerivedCoverage {
    pub(crate) fn note(&mut self, read_model: &str, reached: Position, rows: u64) {
        let furthest = self.read_models.entry(read_model.to_owned()).or_default();
        *furthest = reached.get().max(*furthest);
        self.rows += rows;
    }
}
