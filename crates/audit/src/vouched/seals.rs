//! The check `seal`.

use turnlog_core::{Head, Position};
use turnlog_runtime::{
    Entry,
    store::{Store, Stored},
};
use turnlog_seal::{Adoptions, Breach, SealCheck, Trust, check_covering};

use crate::{Fault, FaultKind, report::Findings};

/// The check of the entries after `start`, if the auditor has asked for it.
pub(crate) fn check_for(start: Head, trust: &Trust) -> Option<SealCheck<'_>> {
    (!trust.is_empty()).then(|| SealCheck::after(start, trust))
}

pub(crate) fn judge_seals(check: SealCheck<'_>, start: Position, trust: &Trust, findings: &mut Findings) {
    if let Adoptions::At(named) = trust.adoptions
        && named.position() > start
        && named.position() != check.adopted()
    {
        let message = format!("no trusted key has adopted this log at {named}");
        findings.add(Fault::new(FaultKind::UntrustedSeal, named.position(), message));
    }
    let breaches = check.finish();
    findings.count_unlisted(breaches.count - breaches.first.len() as u64);
    findings.extend(breaches.first.into_iter().map(fault_of));
}

/// The first fault in the seals that cover `entries`, which ascend and need not be neighbours.
pub(crate) fn check_seals_of(entries: &[Entry], store: &dyn Store, trust: &Trust) -> Stored<Option<Fault>> {
    let positions: Vec<_> = entries.iter().map(|entry| entry.position).collect();
    let sealed = match check_covering(store, trust, &positions)? {
        Ok(sealed) => sealed,
        Err(breach) => return Ok(Some(fault_of(breach))),
    };
    let changed = entries.iter().zip(&sealed).find(|(read, sealed)| read != sealed);
    let message = "the entry was changed while it was audited";
    Ok(changed.map(|(entry, _)| Fault::new(FaultKind::UntrustedSeal, entry.position, message)))
}

fn fault_of(Breach { position, cause, is_unsealed }: Breach) -> Fault {
    Fault::new(if is_unsealed { FaultKind::Unsealed } else { FaultKind::UntrustedSeal }, position, cause)
}
