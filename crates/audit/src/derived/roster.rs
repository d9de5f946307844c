//! Compares the index of what each player holds with the states that the replay ends on.

use std::{
    collections::BTreeSet,
    hash::{DefaultHasher, Hash, Hasher},
    io,
};

use serde_json::json;
use turnlog_core::StreamId;
use turnlog_runtime::{
    DerivedData, Holding, Registry,
    store::{PAGE_ENTRIES, Stored, Transaction},
};

use crate::{Excerpt, Fault, FaultKind, replay::Folds, report::Findings, shelf::Shelf};

/// The roster as it stood at the audited head. It has rows for finished matches too, so only a digest of each stream's is kept.
#[derive(Default)]
pub(super) struct StoredRoster(Shelf);

impl StoredRoster {
    pub(super) fn load(reading: &dyn Transaction) -> Stored<Self> {
        let (mut digests, mut after) = (Shelf::default(), None);
        loop {
            let page = reading.holdings_after(after.as_ref(), PAGE_ENTRIES)?;
            for rows in page.chunk_by(|one, next| one.stream == next.stream) {
                if let Some(first) = rows.first() {
                    digests.put(first.stream.as_str(), &digest(rows).to_string());
                }
            }
            let last = page.last().map(|last| last.stream.clone());
            // Stop unless the page advanced: a damaged stream name may sort before the last one, and would loop for
            // ever.
            if last <= after {
                return Ok(Self(digests));
            }
            after = last;
        }
    }

    /// Compares the streams of `kinds`, which are the kinds for which the roster claims to be complete.
    pub(super) fn check(
        &self,
        kinds: &BTreeSet<&str>,
        folds: &Folds<'_>,
        registry: &Registry,
        findings: &mut Findings,
    ) -> io::Result<()> {
        let strays =
            self.0.iter().map(|(stream, _)| StreamId::from_stored(&stream)).filter(|stream| !folds.has_met(stream));
        for stream in folds.sound_streams().chain(strays).filter(|stream| kinds.contains(stream.kind())) {
            let expected = folds.get(&stream).map_or(Ok(Vec::new()), |folded| registry.holdings(&stream, &folded));
            let stored = self.0.get(stream.as_str()).and_then(|digest| digest.parse::<u64>().ok());
            if expected.is_ok_and(|expected| digest(&expected) != stored.unwrap_or_default()) {
                let message = format!("the players of {stream} in `roster` are not those that the log gives");
                findings.add(Fault {
                    row: Some(Excerpt(json!({ "stream": stream }).to_string())),
                    ..Fault::repairable(FaultKind::WrongIndex, "roster", DerivedData::Indexes, message)
                });
            }
        }
        self.0.ensure_intact()
    }
}

/// A digest of `rows` that does not depend on their order, and is zero if there are none.
fn digest(rows: &[Holding]) -> u64 {
    let hash = |row: &Holding| {
        let mut hasher = DefaultHasher::new();
        (&row.player, row.seat_text(), row.order()).hash(&mut hasher);
        hasher.finish()
    };
    rows.iter().map(hash).fold(0, u64::wrapping_add)
}
