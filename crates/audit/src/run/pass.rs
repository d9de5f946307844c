//! One pass over the entries: the calling thread reads and hashes them, while a second one replays them.

use std::{
    collections::BTreeMap,
    io,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread,
};

use turnlog_core::{Hash, Head, Position};
use turnlog_engine::Error;
use turnlog_runtime::{Entry, Registry, store::Versions};

use super::Scope;
use crate::{
    AuditReport, Checks, Coverage, Fault, FaultKind,
    chain::{Chain, Keys, Origin, repeated_key},
    derived::FromStates,
    replay::{Folds, Replay},
    report::Findings,
};

const PAGES_AHEAD: usize = 2;

/// What a pass knows of the entries before its first. The default is the start of the log.
#[derive(Default)]
pub(super) struct Beginning<'a> {
    pub(super) head: Head,
    /// Each rule set's last version.
    pub(super) rules: BTreeMap<String, u32>,
    pub(super) folds: Folds<'a>,
    pub(super) derived: FromStates,
}

pub(super) struct Pass {
    start: Position,
    pub(super) chain: Chain,
    scope: Scope,
    keys: Keys,
    versions: Versions,
    /// The hash that the log has at the kept head's position.
    at_kept_head: Option<Hash>,
    page: Vec<Entry>,
    to_replay: SyncSender<Vec<Entry>>,
}

pub(super) struct Outcome<'a> {
    pub(super) head: Head,
    pub(super) rules: BTreeMap<String, u32>,
    pub(super) folds: Folds<'a>,
    pub(super) checks: Checks,
    pub(super) findings: Findings,
    /// The highest versions in the log, if derived data is to be checked.
    pub(super) versions: Versions,
    pub(super) snapshots: u64,
}

impl Pass {
    /// `feed` shows each entry to the chain, and then gives it to [`Pass::take`].
    pub(super) fn run<'a>(
        registry: &'a Registry,
        scope: Scope,
        origin: Origin,
        Beginning { head, rules, folds, derived }: Beginning<'a>,
        feed: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Outcome<'a>, Error> {
        let (to_replay, pages) = sync_channel(PAGES_AHEAD);
        thread::scope(|threads| {
            let replaying = thread::Builder::new().name("turnlog-replay".to_owned());
            let replaying = replaying.spawn_scoped(threads, move || replay(registry, scope, pages, folds, derived))?;
            let mut chain = Chain::new(registry, origin);
            chain.skip_to(head);
            chain.rules = rules;
            let mut pass = Self {
                start: head.position(),
                chain,
                scope,
                keys: Keys::default(),
                versions: Versions::default(),
                at_kept_head: scope.head.filter(|kept| kept.position() == Position::ZERO).map(|_| Hash::default()),
                page: Vec::new(),
                to_replay,
            };
            feed(&mut pass)?;
            let mut outcome = pass.finish()?;
            let (replay, snapshots) = replaying.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            (outcome.checks.replay, outcome.snapshots) = (scope.replay.then_some(replay.coverage), snapshots);
            outcome.findings.merge(replay.findings);
            outcome.folds = replay.folds;
            Ok(outcome)
        })
    }

    pub(super) fn take(&mut self, entry: Entry) -> io::Result<()> {
        if let Some(key) = &entry.key {
            self.keys.note(key, entry.position)?;
        }
        if self.scope.derived {
            self.versions.note(&entry);
        }
        self.see(entry.head());
        self.page.push(entry);
        Ok(())
    }

    /// Takes note of the hash that the log has at a position.
    pub(super) fn see(&mut self, head: Head) {
        if self.scope.head.is_some_and(|kept| kept.position() == head.position()) {
            self.at_kept_head.get_or_insert(head.hash());
        }
    }

    /// Hands the entries so far to the replay, and waits if that is behind.
    pub(super) fn end_page(&mut self) {
        let next = Vec::with_capacity(self.page.len());
        // It fails only after a panic, which joining the thread passes on.
        let _ = self.to_replay.send(std::mem::replace(&mut self.page, next));
    }

    pub(super) fn entries(&self) -> u64 {
        self.chain.coverage.checked + self.chain.coverage.unchecked
    }

    fn finish<'a>(mut self) -> io::Result<Outcome<'a>> {
        self.end_page();
        let head = self.scope.head.map(|kept| self.check_head(kept));
        let mut findings = self.chain.findings;
        self.keys.find_repeats(|position, first| findings.add(repeated_key(position, first)))?;
        let checks = Checks { chain: self.chain.coverage, head, ..Checks::default() };
        let (head, rules, folds) = (self.chain.head, self.chain.rules, Folds::default());
        Ok(Outcome { head, rules, folds, checks, findings, versions: self.versions, snapshots: 0 })
    }

    fn check_head(&mut self, kept: Head) -> Coverage {
        let end = self.chain.head.position();
        let cause = match self.at_kept_head {
            Some(hash) if hash == kept.hash() => {
                let checked = kept.position().since(self.start).min(self.entries());
                return Coverage { checked, unchecked: self.entries() - checked };
            }
            Some(hash) => format!("the log has the hash {hash} here: it was rewritten at or before this entry"),
            None if end < kept.position() => format!("the log ends at position {end}: it was cut short"),
            None => "the log has no entry here".to_owned(),
        };
        let message = format!("the kept head {kept} does not hold; {cause}");
        self.chain.findings.add(Fault::new(FaultKind::HeadLost, kept.position(), message));
        Coverage { checked: 0, unchecked: self.entries() }
    }
}

/// Gives the replay, which has the faults of the derived data too, and the number of snapshots compared.
fn replay<'a>(
    registry: &'a Registry,
    scope: Scope,
    pages: Receiver<Vec<Entry>>,
    folds: Folds<'a>,
    FromStates { mut snapshots, agenda }: FromStates,
) -> (Replay<'a>, u64) {
    let mut replay = Replay::new(registry, folds);
    for entry in pages.into_iter().flatten() {
        match (scope.replay, snapshots.is_empty() && agenda.is_empty()) {
            (true, _) => replay.check(&entry),
            (false, false) => replay.fold(&entry),
            (false, true) => {}
        }
        snapshots.check_at(&entry, &replay.folds, registry);
    }
    agenda.check(&replay.folds, registry, &mut replay.findings);
    let (compared, findings) = snapshots.finish();
    replay.findings.merge(findings);
    (replay, compared)
}

impl Outcome<'_> {
    pub(super) fn into_report(self, rebuild_command: &str) -> AuditReport {
        let Coverage { checked, unchecked } = self.checks.chain;
        AuditReport::new(checked + unchecked, self.head, self.checks, self.findings, rebuild_command)
    }
}
