//! The course of an audit, of a world or of an export.

mod pass;
mod progress_file;
mod resumed;
mod stream;

use std::io::Read;

use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::{
    Registry,
    export::lines,
    store::{Access, Defect, PAGE_BYTES, PAGE_ENTRIES, Store, pages},
};
use turnlog_seal::{KeptHead, MatchReceipt, Trust};

use self::pass::{Beginning, Pass};
use crate::{
    AuditReport, DerivedCoverage, Fault, FaultKind,
    chain::{Origin, PersonalCheck},
    derived::{FromStates, Snapshots, StoredAgenda, Subject, check_indexes, check_read_models, check_versions},
};

pub use self::{resumed::audit_resumed, stream::audit_stream};

const TASK: &str = "audit";

/// What to check beside the chain.
#[derive(Debug, Clone)]
pub struct Scope {
    /// Whether to decide the commands again.
    pub replay: bool,
    /// Whether to compare the derived data, if there is any.
    pub derived: bool,
    /// Heads that were kept elsewhere.
    pub heads: Vec<KeptHead>,
    /// Receipts that the log must bear out.
    pub receipts: Vec<MatchReceipt>,
    /// Whose seals count. With no key and no adoption, seals are not checked.
    pub trust: Trust,
}

impl Default for Scope {
    fn default() -> Self {
        Self { replay: true, derived: true, heads: Vec::new(), receipts: Vec::new(), trust: Trust::default() }
    }
}

/// Audits a world up to its head as it is now. It only reads.
///
/// A fault's `repair` is `rebuild_command`, followed by what to rebuild.
pub fn audit_store(
    store: &dyn Store,
    registry: &Registry,
    scope: Scope,
    rebuild_command: &str,
    observer: &Observer<'_>,
) -> Result<AuditReport, Error> {
    let snapshots = if scope.derived { Snapshots::load(store)? } else { Snapshots::default() };
    let (until, versions, defects, agenda) = {
        let reading = store.begin(Access::Read)?;
        let agenda = if scope.derived { StoredAgenda::load(&*reading, registry)? } else { StoredAgenda::default() };
        (reading.head()?.position(), reading.versions()?, reading.inspect_log()?, agenda)
    };
    let beginning = Beginning { derived: FromStates { snapshots, agenda }, ..Beginning::default() };
    let mut personal = PersonalCheck::default();
    let mut outcome = Pass::run(registry, &scope, Origin::Store, beginning, |pass| {
        pass.chain.findings.extend(defects.into_iter().map(fault_of));
        for page in pages(store, until) {
            let page = page?;
            pass.chain.findings.extend(page.defects.into_iter().map(fault_of));
            pass.expect(page.seals);
            personal.check(&page.entries, &page.personal);
            for entry in page.entries {
                pass.chain.check(&entry);
                pass.take(entry)?;
            }
            pass.end_page();
            Progress::report(observer, TASK, page.through.get(), Some(until.get()))?;
        }
        Ok(())
    })?;
    outcome.folds = Default::default();
    outcome.findings.merge(personal.finish(Some(store))?);
    if scope.derived {
        let mut coverage = DerivedCoverage { snapshots: outcome.snapshots, ..DerivedCoverage::default() };
        outcome.findings.extend(check_versions(&versions, &outcome.versions));
        check_read_models(Subject { store, registry, observer }, &mut coverage, &mut outcome.findings)?;
        Progress::report(observer, "derived: indexes", 0, None)?;
        outcome.findings.extend(check_indexes(store)?);
        outcome.checks.derived = Some(coverage);
    }
    Ok(outcome.into_report(rebuild_command))
}

fn fault_of(Defect { position, message }: Defect) -> Fault {
    Fault::new(if position.is_some() { FaultKind::Malformed } else { FaultKind::Unguarded }, position, message)
}

/// Audits an export. A line that is no entry is a fault, not an error.
pub fn audit_export(
    reader: &mut dyn Read,
    registry: &Registry,
    scope: Scope,
    rebuild_command: &str,
    observer: &Observer<'_>,
) -> Result<AuditReport, Error> {
    let scope = Scope { derived: false, ..scope };
    let mut personal = PersonalCheck::default();
    let mut outcome = Pass::run(registry, &scope, Origin::Export, Beginning::default(), |pass| {
        let mut page_bytes = 0;
        for (count, line) in (1u64..).zip(lines(reader)) {
            match line? {
                Ok(line) => {
                    page_bytes += line.bytes;
                    pass.chain.check_line(&line);
                    pass.expect(line.seals);
                    personal.check(std::slice::from_ref(&line.entry), &line.personal);
                    pass.take(line.entry)?;
                }
                Err(cause) => pass.chain.note_hole(&cause),
            }
            if count.is_multiple_of(PAGE_ENTRIES) || page_bytes >= PAGE_BYTES {
                page_bytes = 0;
                pass.end_page();
                Progress::report(observer, TASK, pass.entries(), None)?;
            }
        }
        Progress::report(observer, TASK, pass.entries(), Some(pass.entries()))
    })?;
    outcome.findings.merge(personal.finish(None)?);
    Ok(outcome.into_report(rebuild_command))
}
