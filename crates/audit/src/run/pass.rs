//! One pass over the entries: the calling thread reads and hashes them, while a second one replays them.

use std::{
    collections::BTreeMap,
    io,
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread,
};

use turnlog_core::{Head, Position};
use turnlog_engine::Error;
use turnlog_runtime::{Entry, Registry, Seal, store::Versions};
use turnlog_seal::SealCheck;

use super::Scope;
use crate::{
    AuditReport, Checks, Coverage,
    chain::{Chain, Keys, Origin, repeated_key},
    derived::FromStates,
    replay::{Folds, Replay},
    report::Findings,
    vouched::{HeadCheck, ReceiptCheck, check_for, judge_seals},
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

pub(super) struct Pass<'s> {
    start: Position,
    pub(super) chain: Chain,
    scope: &'s Scope,
    keys: Keys,
    versions: Versions,
    heads: HeadCheck<'s>,
    seals: Option<SealCheck<'s>>,
    pub(super) receipts: ReceiptCheck<'s>,
    page: Vec<Entry>,
    to_replay: SyncSender<Vec<Entry>>,
}

pub(super) struct Passed<'a> {
    pub(super) head: Head,
    pub(super) rules: BTreeMap<String, u32>,
    pub(super) folds: Folds<'a>,
    pub(super) checks: Checks,
    pub(super) findings: Findings,
    /// The highest versions in the log, if derived data is to be checked.
    pub(super) versions: Versions,
    pub(super) snapshots: u64,
}

impl<'s> Pass<'s> {
    /// `feed` shows each entry to the chain, and then gives it to [`Pass::take`].
    pub(super) fn run<'a>(
        registry: &'a Registry,
        scope: &'s Scope,
        origin: Origin,
        Beginning { head, rules, folds, derived }: Beginning<'a>,
        feed: impl FnOnce(&mut Self) -> Result<(), Error>,
    ) -> Result<Passed<'a>, Error> {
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
                heads: HeadCheck::new(&scope.heads),
                seals: check_for(head, &scope.trust),
                receipts: ReceiptCheck::new(&scope.receipts),
                page: Vec::new(),
                to_replay,
            };
            feed(&mut pass)?;
            let mut outcome = pass.finish(registry)?;
            let (replay, snapshots) = replaying.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            (outcome.checks.replay, outcome.snapshots) = (scope.replay.then_some(replay.coverage), snapshots);
            outcome.findings.merge(replay.findings);
            outcome.folds = replay.folds;
            Ok(outcome)
        })
    }

    /// Takes seals before the entries at which they stand.
    pub(super) fn expect(&mut self, seals: Vec<Seal>) {
        if let Some(check) = &mut self.seals {
            check.expect(seals);
        }
    }

    pub(super) fn take(&mut self, entry: Entry) -> io::Result<()> {
        if let Some(key) = &entry.key {
            self.keys.note(key, entry.position)?;
        }
        if self.scope.derived {
            self.versions.note(&entry);
        }
        self.see(entry.head());
        if let Some(check) = &mut self.seals {
            check.pass(entry.head());
        }
        self.receipts.take(&entry);
        self.page.push(entry);
        Ok(())
    }

    /// Takes note of the hash that the log has at a position.
    pub(super) fn see(&mut self, head: Head) {
        self.heads.see(head);
    }

    /// Hands the entries so far to the replay, and waits if that is behind.
    pub(super) fn end_page(&mut self) {
        self.chain.versions.shelve_if_full();
        let next = Vec::with_capacity(self.page.len());
        // It fails only after a panic, which joining the thread passes on.
        let _ = self.to_replay.send(std::mem::replace(&mut self.page, next));
    }

    pub(super) fn entries(&self) -> u64 {
        self.chain.coverage.checked + self.chain.coverage.unchecked
    }

    fn finish<'a>(mut self, registry: &Registry) -> io::Result<Passed<'a>> {
        self.end_page();
        self.chain.versions.ensure_intact()?;
        let (entries, trust) = (self.entries(), &self.scope.trust);
        let mut findings = self.chain.findings;
        let head = self.heads.finish(trust, self.start..=self.chain.head.position(), entries, &mut findings);
        let seal = self.seals.map(|check| {
            judge_seals(check, self.start, trust, &mut findings);
            Coverage { checked: entries, unchecked: 0 }
        });
        self.keys.find_repeats(|position, first| findings.add(repeated_key(position, first)))?;
        let receipt = self.receipts.finish(registry, trust, &mut findings);
        let checks = Checks { chain: self.chain.coverage, head, seal, receipt, ..Checks::default() };
        let (head, rules, folds) = (self.chain.head, self.chain.rules, Folds::default());
        Ok(Passed { head, rules, folds, checks, findings, versions: self.versions, snapshots: 0 })
    }
}

/// Gives the replay, which has the faults of the derived data too, and the number of snapshots compared.
fn replay<'a>(
    registry: &'a Registry,
    scope: &Scope,
    pages: Receiver<Vec<Entry>>,
    folds: Folds<'a>,
    FromStates { mut snapshots, agenda }: FromStates,
) -> io::Result<(Replay<'a>, u64)> {
    let mut replay = Replay::new(registry, folds);
    for entry in pages.into_iter().flatten() {
        if scope.replay {
            replay.check(&entry);
        } else if !snapshots.is_empty() || !agenda.is_empty() {
            replay.fold(&entry);
        }
        snapshots.check_at(&entry, &replay.folds, registry);
    }
    agenda.check(&replay.folds, registry, &mut replay.findings)?;
    let (compared, findings) = snapshots.finish()?;
    replay.findings.merge(findings);
    replay.folds.ensure_intact()?;
    Ok((replay, compared))
}

impl Passed<'_> {
    pub(super) fn into_report(self, rebuild_command: &str) -> AuditReport {
        let Coverage { checked, unchecked } = self.checks.chain;
        AuditReport::new(checked + unchecked, self.head, self.checks, self.findings, rebuild_command)
    }
}
