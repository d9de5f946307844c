//! An audit that checks only what has been added since the last clean one.

use std::{path::Path, sync::OnceLock};

use parking_lot::Mutex;
use turnlog_core::{Head, Invalid, Position, StreamId};
use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::{
    Entry, Registry,
    store::{Access, EntryFilter, Store, Stored, pages_after},
};
use turnlog_seal::{Adoptions, Trust};

use super::{
    Scope, TASK, fault_of,
    pass::{Beginning, Pass},
    progress_file::{LastAudit, ProgressFile},
};
use crate::{
    AuditReport, Coverage, Fault, FaultKind,
    chain::{Origin, PersonalCheck, repeated_key},
    replay::Folds,
};

/// Goes on from the progress in the file at `path`, and saves its own there if it finds no fault.
pub fn audit_resumed(
    store: &dyn Store,
    registry: &Registry,
    scope: Scope,
    path: &Path,
    observer: &Observer<'_>,
) -> Result<AuditReport, Error> {
    if !scope.replay {
        return Err(
            Invalid::new("an audit that resumes keeps the replay's states, so it cannot skip the replay").into()
        );
    }
    if !scope.receipts.is_empty() {
        let cause = "an audit that resumes does not check old entries, so it takes no receipt: audit its stream";
        return Err(Invalid::new(cause).into());
    }
    let (scope, file) = (Scope { derived: false, ..scope }, ProgressFile::open(path)?);
    let (mut earlier, terms) = (file.progress()?, terms_of(registry, &scope.trust));
    // The last audit's head is a kept head too, also where the rest of its progress is of no use.
    let lost_head = (head_at(store, earlier.head.position())? != Some(earlier.head)).then_some(earlier.head);
    if lost_head.is_some() || earlier.terms != terms {
        file.forget_all()?;
        earlier = LastAudit::default();
    }
    let (until, defects) = {
        let reading = store.begin(Access::Read)?;
        (reading.head()?.position(), reading.inspect_log()?)
    };

    let (start, file, failure) = (earlier.head.position(), Mutex::new(file), OnceLock::new());
    let state_of = |stream: &StreamId| file.lock().state(stream, registry).map_err(|error| failure.set(error)).ok();
    let folds = if start == Position::ZERO { Folds::default() } else { Folds::after(&state_of) };
    let beginning = Beginning { head: earlier.head, rules: earlier.rules, folds, ..Beginning::default() };
    let mut personal = PersonalCheck::default();
    let mut outcome = Pass::run(registry, &scope, Origin::Store, beginning, |pass| {
        pass.chain.findings.extend(defects.into_iter().map(fault_of).chain(lost_head.map(fault_of_lost)));
        for kept in scope.heads.iter().map(|kept| kept.head().position()).filter(|&kept| kept <= start) {
            if let Some(found) = head_at(store, kept)? {
                pass.see(found);
            }
        }
        for page in pages_after(store, start, until) {
            let page = page?;
            pass.chain.findings.extend(page.defects.into_iter().map(fault_of));
            pass.expect(page.seals);
            personal.check(&page.entries, &page.personal);
            for entry in page.entries {
                recall(&file.lock(), &entry, start, pass)?;
                pass.chain.check(&entry);
                pass.take(entry)?;
            }
            pass.end_page();
            Progress::report(observer, TASK, page.through.since(start), Some(until.since(start)))?;
        }
        Ok(())
    })?;
    outcome.findings.merge(personal.finish(Some(store))?);

    let (folds, rules) = (std::mem::take(&mut outcome.folds), std::mem::take(&mut outcome.rules));
    if lost_head.is_some() {
        let unchecked = outcome.checks.chain.checked + outcome.checks.chain.unchecked;
        outcome.checks.head.get_or_insert(Coverage { checked: 0, unchecked });
    }
    let mut report = outcome.into_report("");
    if report.is_clean() {
        let file = file.lock();
        for stream in folds.sound_streams() {
            if let Some(folded) = folds.get(&stream) {
                file.put_state(&stream, &folded, registry)?;
            }
        }
        folds.ensure_intact()?;
        file.save(&LastAudit { head: report.head, terms, rules })?;
    }
    if start > Position::ZERO {
        report
            .left_out
            .push(format!("The entries up to {start} were not read again: an earlier audit found them clean."));
    }
    report.left_out.push("Read models, snapshots and indexes were not compared with the log.".to_owned());
    failure.into_inner().map_or(Ok(report), Err)
}

/// Describes the state versions and the trust that saved progress depends on. If they change, the audit begins again:
/// other folds cannot use the saved states, and the earlier seals were not checked against the other keys.
fn terms_of(registry: &Registry, trust: &Trust) -> String {
    let mut terms: Vec<_> = registry.kinds().map(|kind| format!("{} {}", kind.name, kind.state_version)).collect();
    terms.extend(trust.keys.iter().map(|key| format!("trust {key}")));
    if let Adoptions::At(head) = trust.adoptions {
        terms.push(format!("adopted {head}"));
    }
    terms.sort();
    terms.join(", ")
}

/// Tells the chain what the entries up to `start` hold of `entry`'s streams and key.
fn recall(file: &ProgressFile, entry: &Entry, start: Position, pass: &mut Pass<'_>) -> Result<(), Error> {
    for event in &entry.events {
        if start > Position::ZERO
            && pass.chain.versions.get(&event.stream).is_none()
            && let Some(version) = file.version(&event.stream)?
        {
            pass.chain.versions.insert(&event.stream, version);
        }
    }
    // The pass itself finds a key that stands twice among the new entries.
    if let Some(key) = &entry.key
        && let Some(first) = file.note_key(key, entry.position)?
        && first <= start
    {
        pass.chain.findings.add(repeated_key(entry.position, first));
    }
    Ok(())
}

/// The head at `position`, with the hash that is stored there, or `None` if the log has no such entry.
fn head_at(store: &dyn Store, position: Position) -> Stored<Option<Head>> {
    if position == Position::ZERO {
        return Ok(Some(Head::default()));
    }
    let page = store.begin(Access::Read)?.entries(&EntryFilter::default(), position.previous(), position, 1)?;
    Ok(page.entries.first().map(Entry::head))
}

fn fault_of_lost(head: Head) -> Fault {
    let message = format!(
        "the last audit ended at {head}, which this log lacks: it was rewritten or cut short, or is another world's"
    );
    Fault::new(FaultKind::HeadLost, head.position(), message)
}
