//! Which stored read models can be compared, and the course of a comparison.

use std::hash::RandomState;

use turnlog_engine::Error;
use turnlog_runtime::{
    DerivedData, Projector,
    store::{Access, Build, Store},
};

use super::{
    joined,
    reference::{Reference, Stop, Subject},
    rows::StoredTable,
};
use crate::{DerivedCoverage, Excerpt, Fault, FaultKind, report::Findings};

pub(crate) fn check_read_models(
    subject: Subject<'_>,
    coverage: &mut DerivedCoverage,
    findings: &mut Findings,
) -> Result<(), Error> {
    let builds = builds_in_use(subject, findings)?;
    for projector in subject.registry.projectors() {
        let builds: Vec<_> = builds.iter().filter(|used| used.build.name == projector.name).collect();
        let name = projector.name;
        match compare(subject, projector, &builds, coverage, findings) {
            Ok(()) => {}
            Err(Stop::Failed(error)) => return Err(error),
            Err(Stop::Underivable(cause)) => findings.add(not_compared(name, &cause)),
            Err(Stop::Unreadable(cause)) if cause.is_damage() => {
                findings.add(wrong(name, &format!("cannot be read: {cause}")))
            }
            Err(Stop::Unreadable(cause)) => findings.add(not_compared(name, &cause.to_string())),
        }
    }
    Ok(())
}

struct InUse {
    build: Build,
    /// False if some of its tables were deleted, which is no fault. Whatever has their names is still compared, since
    /// queries read it.
    has_tables: bool,
}

/// The stored builds to compare. It skips those of an older program, which are built anew before any query reads them.
fn builds_in_use(Subject { store, registry, .. }: Subject<'_>, findings: &mut Findings) -> Result<Vec<InUse>, Error> {
    let reading = store.begin(Access::Read)?;
    let (builds, head) = (reading.builds()?, reading.head()?.position());
    let mut in_use = Vec::new();
    for build in builds {
        let has_tables = reading.has_tables(&build)?;
        let Build { name, version, position, .. } = &build;
        match registry.projector(name) {
            Err(_) if !has_tables => {}
            Err(_) => findings.add(not_compared(name, "this program lacks it")),
            // A release that holds its rules keeps this beside the live build, and its own audit compares it.
            Ok(ours) if *version > ours.version && !build.is_live => {}
            Ok(ours) if *version > ours.version => {
                findings.add(not_compared(name, &format!("it is at version {version}, which this program lacks")));
            }
            Ok(ours) if *version < ours.version => {}
            Ok(_) if build.unknown.iter().any(|(event_type, schema)| registry.can_read(event_type, *schema)) => {}
            Ok(_) if *position > head => {
                findings.add(wrong(name, &format!("has its checkpoint at {position}, but the log ends at {head}")));
            }
            Ok(ours) if !build.tables.iter().eq(ours.tables().iter().map(|known| known.table.name)) => {
                findings.add(wrong(name, "has other tables than this program gives it"));
            }
            Ok(_) => in_use.push(InUse { build, has_tables }),
        }
    }
    Ok(in_use)
}

fn compare(
    subject: Subject<'_>,
    projector: &Projector,
    builds: &[&InUse],
    coverage: &mut DerivedCoverage,
    findings: &mut Findings,
) -> Result<(), Stop> {
    let (hasher, mut ranges) = (RandomState::new(), Vec::new());
    for InUse { build, has_tables } in builds {
        for known in projector.tables() {
            let stored = StoredTable { store: subject.store, build, table: known.table };
            let read = if build.is_joined && known.table.is_per_event {
                joined::compare(subject, projector, stored, coverage, findings)
            } else {
                stored.survey(&hasher, &mut ranges)
            };
            match read {
                Err(Stop::Unreadable(cause)) if !has_tables && cause.is_damage() => {}
                read => read?,
            }
        }
    }
    ranges.sort_by_key(|range| range.at.position);
    let Some(reached) = ranges.last().map(|last| last.at.position) else { return Ok(()) };

    let scratch = turnlog_sqlite::scratch()?;
    let scratch = scratch.begin(Access::Derive(projector.name))?;
    let mut reference = Reference::new(subject, projector, &*scratch)?;
    let mut differing = Vec::new();
    for range in &ranges {
        if !range.matches(&mut reference, &hasher)? {
            differing.push(range);
        }
    }
    for range in differing.iter() {
        range.explain(&mut reference, findings)?;
    }
    coverage.note(projector.name, reached, ranges.iter().map(|range| range.rows).sum());
    Ok(())
}

fn wrong(name: &str, cause: &str) -> Fault {
    let message = format!("the read model `{name}` {cause}");
    Fault {
        row: Some(Excerpt(serde_json::json!({ "name": name }).to_string())),
        ..Fault::repairable(FaultKind::WrongReadModel, "projections", DerivedData::ReadModel(name.to_owned()), message)
    }
}

fn not_compared(name: &str, cause: &str) -> Fault {
    Fault::new(FaultKind::NotCompared, None, format_args!("the read model `{name}` was not compared: {cause}"))
}
