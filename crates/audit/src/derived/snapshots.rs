//! Compares each snapshot with its stream's state as the replay passes it.

use std::io;

use serde_json::{Value, json};
use turnlog_core::{Position, StreamId};
use turnlog_runtime::{
    DerivedData, Entry, Registry, Snapshot,
    store::{Access, Store, Stored},
};

use crate::{
    Excerpt, Fault, FaultKind,
    replay::Folds,
    report::Findings,
    shelf::{Shelf, pack, unpack},
};

const PAGE_SNAPSHOTS: u64 = 256;

#[derive(Default)]
pub(crate) struct Snapshots {
    /// By the position of the entry that each claims to follow, and its number among those that claim the same.
    waiting: Shelf,
    compared: u64,
    findings: Findings,
}

impl Snapshots {
    /// Call it before the head is read, so that no snapshot is newer than that.
    pub(crate) fn load(store: &dyn Store) -> Stored<Self> {
        let (mut snapshots, mut after) = (Self::default(), None::<StreamId>);
        loop {
            let page = store.begin(Access::Read)?.snapshots_after(after.as_ref(), PAGE_SNAPSHOTS)?;
            let last = page.last().map(|last| last.stream.clone());
            for snapshot in page {
                let free = keys(snapshot.position).find(|key| snapshots.waiting.get(key).is_none());
                snapshots.waiting.put(&free.unwrap_or_default(), &pack(&snapshot));
            }
            // Stop unless the page advanced: a stream name that is not valid text is read as another, and could loop
            // for ever.
            if last <= after {
                return Ok(snapshots);
            }
            after = last;
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.waiting.is_unused()
    }

    /// `folds` has just taken in `entry`.
    pub(crate) fn check_at(&mut self, entry: &Entry, folds: &Folds<'_>, registry: &Registry) {
        if self.is_empty() {
            return;
        }
        for snapshot in keys(entry.position).map_while(|key| unpack(&self.waiting.take(&key)?)) {
            let fault = compare(&snapshot, entry, folds, registry);
            self.compared += u64::from(fault.as_ref().is_none_or(|fault| fault.kind != FaultKind::NotCompared));
            self.findings.extend(fault);
        }
    }

    /// How many were compared, and their faults.
    pub(crate) fn finish(mut self) -> io::Result<(u64, Findings)> {
        for stray in self.waiting.iter().filter_map(|(_, text)| unpack(&text)) {
            self.findings.add(wrong(&stray, "follows an entry that the log lacks"));
            self.compared += 1;
        }
        self.waiting.ensure_intact()?;
        Ok((self.compared, self.findings))
    }
}

fn keys(position: Position) -> impl Iterator<Item = String> {
    (0u64..).map(move |number| format!("{position} {number}"))
}

fn compare(snapshot: &Snapshot, entry: &Entry, folds: &Folds<'_>, registry: &Registry) -> Option<Fault> {
    if !snapshot.is_intact() {
        return Some(wrong(snapshot, "is damaged"));
    }
    let last = entry.events.iter().rfind(|event| event.stream == snapshot.stream);
    if last.is_none_or(|last| last.version != snapshot.version) {
        return Some(wrong(snapshot, "has a version that the stream did not reach with that entry"));
    }
    let ours = registry.kind(snapshot.stream.kind()).map(|kind| kind.state_version);
    if ours != Some(snapshot.state_version) {
        // One from older logic is never used again.
        let is_outdated = ours.is_some_and(|ours| (1..ours).contains(&snapshot.state_version));
        return (!is_outdated)
            .then(|| fault(FaultKind::NotCompared, snapshot, "is from logic that this program lacks"));
    }
    let Some(folded) = folds.get(&snapshot.stream) else {
        return Some(fault(FaultKind::NotCompared, snapshot, "was not compared, since its events cannot be read"));
    };
    let expected = folded.to_json().unwrap_or_default();
    // A state that holds a hash map is written in another order each time.
    let parsed = |state: &str| serde_json::from_str::<Value>(state).ok();
    if snapshot.state == expected || parsed(&snapshot.state).is_some_and(|state| Some(state) == parsed(&expected)) {
        return None;
    }
    Some(Fault {
        stored: vec![Excerpt(snapshot.state.clone())],
        expected: vec![Excerpt(expected)],
        ..wrong(snapshot, "is not the state that the log gives")
    })
}

fn wrong(snapshot: &Snapshot, cause: &str) -> Fault {
    fault(FaultKind::WrongSnapshot, snapshot, cause)
}

fn fault(kind: FaultKind, Snapshot { stream, position, .. }: &Snapshot, cause: &str) -> Fault {
    let message = format!("the row of {stream} in `snapshots`, taken at position {position}, {cause}");
    Fault {
        row: Some(Excerpt(json!({ "stream": stream }).to_string())),
        ..Fault::repairable(kind, "snapshots", DerivedData::Snapshots, message)
    }
}
