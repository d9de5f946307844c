//! An audit of the entries that have an event in one stream. It reads no others but their neighbours.

use std::{collections::HashMap, sync::OnceLock};

use parking_lot::Mutex;
use turnlog_core::{Head, Invalid, Position, StreamId};
use turnlog_engine::{Error, Observer, Progress};
use turnlog_runtime::{
    Entry, Folded, Registry,
    store::{Access, EntryFilter, PAGE_ENTRIES, Store, Stored, values_beside},
};
use turnlog_seal::MatchReceipt;

use super::{Scope, TASK, fault_of};
use crate::{
    AuditReport, Checks, Coverage, Fault, FaultKind,
    chain::{Chain, Origin, PersonalCheck},
    replay::{Folds, Replay},
    vouched::{ReceiptCheck, check_seals_of},
};

/// Hashes each of the stream's entries, and decides it again.
pub fn audit_stream(
    store: &dyn Store,
    registry: &Registry,
    scope: Scope,
    stream: &StreamId,
    observer: &Observer<'_>,
) -> Result<AuditReport, Error> {
    if !scope.heads.is_empty() {
        return Err(Invalid::new(
            "a kept head vouches only through the whole chain, which an audit of one stream does not read",
        )
        .into());
    }
    if let Some(other) = scope.receipts.iter().map(MatchReceipt::stream).find(|other| *other != stream) {
        return Err(Invalid::new(format!("a receipt is of {other}, which an audit of {stream} does not read")).into());
    }
    let (mut receipts, mut personal) = (ReceiptCheck::new(&scope.receipts), PersonalCheck::default());
    let (others, failure) = (Mutex::new(OtherStreams::default()), OnceLock::new());
    let state_of = |asked: &StreamId| {
        if asked == stream {
            return Some(Folded::default());
        }
        others.lock().state(store, registry, asked).map_err(|error| failure.set(error)).ok()?
    };
    let (mut chain, mut replay) = (Chain::new(registry, Origin::Store), Replay::new(registry, Folds::after(&state_of)));
    let filter = EntryFilter { stream: Some(stream.clone()), ..EntryFilter::default() };
    let (mut after, until, mut entries) = (Position::ZERO, store.begin(Access::Read)?.head()?.position(), 0);
    while after < until {
        let page = store.begin(Access::Read)?.entries(&filter, after, until, PAGE_ENTRIES)?;
        chain.findings.extend(page.defects.into_iter().map(fault_of));
        personal.check(&page.entries, &values_beside(&*store.begin(Access::Read)?, &page.entries)?);
        if !scope.trust.is_empty() {
            chain.findings.extend(check_seals_of(&page.entries, store, &scope.trust)?);
        }
        for entry in &page.entries {
            check_between_neighbours(store, entry, stream, &mut chain)?;
            receipts.take(entry);
            if scope.replay {
                others.lock().at = entry.position.previous();
                replay.check(entry);
                replay.folds.keep_only(stream);
            }
        }
        (after, entries) = (page.through, entries + page.entries.len() as u64);
        Progress::report(observer, TASK, entries, None)?;
    }

    let seal = (!scope.trust.is_empty()).then_some(Coverage { checked: entries, unchecked: 0 });
    let receipt = receipts.finish(registry, &scope.trust, &mut chain.findings);
    let checks = Checks {
        chain: chain.coverage,
        seal,
        receipt,
        replay: scope.replay.then_some(replay.coverage),
        ..Checks::default()
    };
    chain.findings.merge(replay.findings);
    chain.findings.merge(personal.finish(Some(store))?);
    let mut report = AuditReport::new(entries, chain.head, checks, chain.findings, "");
    report.left_out = vec![
        format!("The {} entries without an event in {stream} were not checked.", until.get().saturating_sub(entries)),
        "Other streams were taken as they are stored, and so was the index that finds this one's entries.".to_owned(),
        "Keys, read models and snapshots were not checked.".to_owned(),
    ];
    match failure.into_inner() {
        Some(cause) => Err(cause.into()),
        None if entries == 0 => Err(Error::NotFound(stream.clone())),
        None => Ok(report),
    }
}

/// The entry must follow the hash that is stored before it, and the next entry must follow its own.
fn check_between_neighbours(store: &dyn Store, entry: &Entry, stream: &StreamId, chain: &mut Chain) -> Stored<()> {
    let (before, after) = (entry.position.previous(), entry.position.next());
    let neighbour = |position: Position| -> Stored<Option<Entry>> {
        Ok(store.begin(Access::Read)?.entries(&EntryFilter::default(), position.previous(), position, 1)?.entries.pop())
    };
    chain.skip_to(neighbour(before)?.map_or(Head::new(before.previous(), Default::default()), |before| before.head()));
    for event in entry.events.iter().rev().filter(|event| event.stream != *stream) {
        chain.versions.insert(&event.stream, event.version.previous());
    }
    chain.check(entry);
    // A next entry of this stream is checked in its turn.
    let next = neighbour(after)?.filter(|next| next.events.iter().all(|event| event.stream != *stream));
    if next.is_some_and(|next| next.hash != next.hash_after(entry.hash, &mut String::new())) {
        let message = "the next entry does not follow this one's hash: one of the two was changed";
        chain.findings.add(Fault::new(FaultKind::WrongHash, entry.position, message));
    }
    Ok(())
}

/// The streams that the audited one's commands load, as they are stored at one position, which only rises.
#[derive(Default)]
struct OtherStreams {
    at: Position,
    folded: HashMap<StreamId, Folded>,
}

impl OtherStreams {
    /// Nothing if its events cannot be read.
    fn state(&mut self, store: &dyn Store, registry: &Registry, stream: &StreamId) -> Stored<Option<Folded>> {
        let reading = store.begin(Access::Read)?;
        let mut folded = match self.folded.remove(stream) {
            Some(folded) => Some(folded),
            None => {
                let snapshot = reading.snapshots(&[stream])?.pop().filter(|snapshot| snapshot.position <= self.at);
                Some(snapshot.and_then(|snapshot| Folded::restore(registry, &snapshot)).unwrap_or_default())
            }
        };
        let version = folded.as_ref().map(|folded| folded.version).unwrap_or_default();
        reading.visit_streams(&[(stream.clone(), version)], self.at, &mut |logged| {
            if folded.as_mut().is_some_and(|folded| folded.apply(registry, logged).is_err()) {
                folded = None;
            }
        })?;
        if let Some(folded) = &folded {
            self.folded.insert(stream.clone(), folded.clone());
        }
        Ok(folded)
    }
}
