//! What the engine looks up instead of reading the log.

use std::collections::BTreeSet;

use serde_json::json;
use turnlog_runtime::{
    DerivedData,
    store::{Access, StorageErrorKind, Store, Stored, Versions},
};

use crate::{Excerpt, Fault, FaultKind};

pub(crate) fn check_indexes(store: &dyn Store) -> Stored<Vec<Fault>> {
    let fault = |finding: String| {
        let table = if finding.contains("entries") { "entries" } else { "events" };
        Fault::repairable(
            FaultKind::WrongIndex,
            table,
            DerivedData::Indexes,
            format_args!("an index on the log is wrong: {finding}"),
        )
    };
    // If the inspection fails, for damage or otherwise, that becomes a fault, so that the rest of the report is not
    // lost.
    let findings = match store.begin(Access::Read)?.inspect_indexes() {
        Err(cause) if cause.is_damage() => vec![cause.to_string()],
        Err(cause) if cause.kind() == StorageErrorKind::Other => {
            let message = format_args!("the indexes on the log were not checked: {cause}");
            return Ok(vec![Fault::new(FaultKind::NotCompared, None, message)]);
        }
        findings => findings?,
    };
    Ok(findings.into_iter().map(fault).collect())
}

pub(crate) fn check_versions(stored: &Versions, expected: &Versions) -> Vec<Fault> {
    // The writer fills an empty table anew.
    if *stored == Versions::default() {
        return Vec::new();
    }
    let mut faults = Vec::new();
    let scopes = [("rules", &stored.rules, &expected.rules), ("schema", &stored.schemas, &expected.schemas)];
    for (scope, stored, expected) in scopes {
        let names: BTreeSet<_> = stored.keys().chain(expected.keys()).collect();
        for name in names.into_iter().filter(|name| stored.get(*name) != expected.get(*name)) {
            let [has, due] = [stored, expected].map(|all| all.get(name).map_or("none".to_owned(), u32::to_string));
            let message =
                format!("the highest {scope} version of `{name}` is {has} in `versions`, and {due} in the log");
            faults.push(Fault {
                row: Some(Excerpt(json!({ "scope": scope, "type": name }).to_string())),
                ..Fault::repairable(FaultKind::WrongIndex, "versions", DerivedData::Indexes, message)
            });
        }
    }
    faults
}
