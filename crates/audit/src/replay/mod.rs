//! Plays the log again.
//!
//! States always follow the stored events, as the engine's did. After a faulty entry, later ones may have been decided
//! on the states from before the forgery or from after it. So they are still tried, and if they fail on a stream that
//! the fault has touched, they count as not replayed instead of as further faults.

mod judge;
mod newest;
mod states;

use std::collections::HashSet;

use turnlog_core::Timestamp;
use turnlog_runtime::{Entry, Registry};

use self::judge::{Objection, Under, judge};
use crate::{Coverage, Excerpt, Fault, FaultKind, report::Findings};

pub use newest::{Difference, RulesCheck, check_rules};
pub(crate) use states::Folds;

/// The most missing commands, rules and event types to report, since a forger can make up any number of them.
const MAX_LACKS: usize = 1000;

pub(crate) struct Replay<'a> {
    registry: &'a Registry,
    pub(crate) folds: Folds<'a>,
    /// What this program has been reported to lack.
    lacks: HashSet<String>,
    /// The last entry's, as text and parsed.
    time: (String, Timestamp),
    pub(crate) coverage: Coverage,
    pub(crate) findings: Findings,
}

impl<'a> Replay<'a> {
    pub(crate) fn new(registry: &'a Registry, folds: Folds<'a>) -> Self {
        Self {
            registry,
            folds,
            lacks: HashSet::new(),
            time: Default::default(),
            coverage: Coverage::default(),
            findings: Findings::default(),
        }
    }

    /// Brings the states past `entry` without judging it.
    pub(crate) fn fold(&mut self, entry: &Entry) {
        self.folds.fold(self.registry, entry);
    }

    pub(crate) fn check(&mut self, entry: &Entry) {
        if self.time.0 != entry.time {
            self.time.0.clone_from(&entry.time);
            self.time.1 = entry.time.parse().unwrap_or_default();
        }
        let verdict = judge(self.registry, &self.folds, entry, self.time.1, Under::Recorded);
        let is_out_of_step = verdict.is_err() && !self.folds.lead_up_to(entry);
        let is_follow_on = self.folds.take_doubt() || is_out_of_step;
        let loss = self.folds.fold(self.registry, entry);
        match verdict.err().or(loss.map(Objection::from)) {
            None => self.coverage.checked += 1,
            Some(Objection::Unknown { lack, message }) => {
                self.coverage.unchecked += 1;
                if self.lacks.len() < MAX_LACKS && self.lacks.insert(lack) {
                    let message = format!("this entry and others like it were not replayed: {message}");
                    self.findings.add(Fault::new(FaultKind::NotReplayed, entry.position, message));
                }
            }
            Some(Objection::Wrong { message, expected }) => {
                for event in entry.events.iter().chain(&expected) {
                    self.folds.taint(&event.stream);
                }
                if is_follow_on {
                    self.coverage.unchecked += 1;
                    return;
                }
                self.coverage.checked += 1;
                self.findings.add(Fault {
                    command: Some(Excerpt(entry.command.clone())),
                    stored: entry.events.iter().map(Excerpt::of_event).collect(),
                    expected: expected.iter().map(Excerpt::of_event).collect(),
                    ..Fault::new(FaultKind::AgainstTheRules, entry.position, message)
                });
            }
        }
    }
}
