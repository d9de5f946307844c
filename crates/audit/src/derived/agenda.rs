//! Compares the index of timers and bots' turns with the states that the replay ends on.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
};

use serde_json::json;
use turnlog_core::StreamId;
use turnlog_runtime::{
    Appointment, DerivedData, Errand, Registry,
    store::{Stored, Transaction},
};

use super::roster::StoredRoster;
use crate::{Excerpt, Fault, FaultKind, replay::Folds, report::Findings};

/// The agenda and the roster as they stood at the audited head.
#[derive(Default)]
pub(crate) struct StoredAgenda {
    /// The kinds for which it claims to be complete. The others are being filled, or are another program's.
    kinds: BTreeSet<&'static str>,
    rows: BTreeMap<StreamId, Vec<Appointment>>,
    roster: StoredRoster,
}

impl StoredAgenda {
    /// `reading` is the transaction that the head is read in. The agenda holds only what is running, so it is read at once.
    pub(crate) fn load(reading: &dyn Transaction, registry: &Registry) -> Stored<Self> {
        let (mut agenda, surveyed) = (Self::default(), reading.surveyed()?);
        for (kind, edition) in registry.agenda_editions() {
            if surveyed.get(kind).is_some_and(|found| found.is_complete(edition)) {
                agenda.kinds.insert(kind);
            }
        }
        for row in reading.appointments_after(None, u64::MAX)? {
            agenda.rows.entry(row.stream.clone()).or_default().push(row);
        }
        agenda.roster = StoredRoster::load(reading)?;
        Ok(agenda)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    pub(crate) fn check(self, folds: &Folds<'_>, registry: &Registry, findings: &mut Findings) -> io::Result<()> {
        self.roster.check(&self.kinds, folds, registry, findings)?;
        let strays = self.rows.keys().filter(|stream| !folds.has_met(stream)).cloned();
        for stream in folds.sound_streams().chain(strays).filter(|stream| self.kinds.contains(stream.kind())) {
            let stored = self.rows.get(&stream).map_or(&[][..], Vec::as_slice);
            let expected = registry.appointments(&stream, folds);
            let is_unknown = expected.iter().any(|appointment| appointment.errand == Errand::Unknown);
            let is_stored = |expected| stored.iter().any(|stored| follows_from(stored, expected));
            if !is_unknown && (stored.len() != expected.len() || !expected.iter().all(is_stored)) {
                let message = format!("the timers of {stream} in `agenda` are not those that the log gives");
                findings.add(Fault {
                    row: Some(Excerpt(json!({ "stream": stream }).to_string())),
                    ..Fault::repairable(FaultKind::WrongIndex, "agenda", DerivedData::Indexes, message)
                });
            }
        }
        Ok(())
    }
}

/// Whether a stored appointment matches the one that the state gives. Their wake times may differ if it is backed off
/// after a failure, or waits for its turn.
fn follows_from(stored: &Appointment, expected: &Appointment) -> bool {
    (stored.version, &stored.errand, stored.due) == (expected.version, &expected.errand, expected.due)
        && (stored.wake == expected.wake || stored.trouble.is_some() || stored.due.is_none())
}
