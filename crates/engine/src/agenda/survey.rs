//! Fills the agenda from the log: after an upgrade or an import, or when it was deleted.
//!
//! It goes backwards, since the matches that are running are the recent ones. States are folded without the lock.

use std::collections::{BTreeSet, HashSet};

use turnlog_core::{Position, StreamId};
use turnlog_runtime::{
    Appointment, States, Wanted, bots_stream,
    store::{Access, StorageError, Stored, Surveyed, Transaction},
};

use crate::{Engine, Error, states::Known};

const ENTRIES_PER_STEP: u64 = 1024;

impl Engine {
    /// Takes one step for each kind that needs it, and tells whether the agenda was complete already.
    pub fn survey_agenda(&self) -> Result<bool, Error> {
        let (surveyed, head) = {
            let reading = self.reading()?;
            (reading.surveyed()?, reading.head()?.position())
        };
        let mut is_complete = true;
        for (kind, edition) in self.registry.agenda_editions().filter(|_| head > Position::ZERO) {
            match surveyed.get(kind).copied() {
                // A newer program's survey is left to that program.
                Some(found) if found.edition > edition => continue,
                Some(found) if found.edition == edition && found.after == Position::ZERO => continue,
                Some(found) if found.edition == edition => self.survey_step(kind, found)?,
                found => self.begin_survey(kind, edition, found)?,
            }
            is_complete = false;
        }
        Ok(is_complete)
    }

    fn begin_survey(&self, kind: &str, edition: u64, found: Option<Surveyed>) -> Result<(), Error> {
        self.write_if_still(kind, found, |writing| {
            writing.save_surveyed(kind, Surveyed { edition, after: writing.head()?.position() })
        })
    }

    fn survey_step(&self, kind: &'static str, found: Surveyed) -> Result<(), Error> {
        let reading = self.reading()?;
        let head = reading.head()?.position();
        let until = found.after.min(head);
        let after = Position::new(until.get().saturating_sub(ENTRIES_PER_STEP));
        let streams = streams_between(&*reading, kind, after, until)?;
        let streams: Vec<_> = streams.iter().collect();
        let known = Known::with_bots(&*reading, &self.registry, &streams, head)?;
        drop(reading);

        let appointments: Vec<_> =
            streams.iter().flat_map(|stream| self.registry.appointments(stream, &known)).collect();
        self.write_if_still(kind, Some(found), |writing| {
            // The writer has seen to whatever has changed since.
            let changed = changed_since(writing, &streams, &known, head)?;
            let is_current = |stream: &StreamId| !changed.contains(stream) && !changed.contains(&bots_stream(stream));
            let streams: Vec<_> = streams.iter().copied().filter(|stream| is_current(stream)).collect();
            let appointments: Vec<Appointment> =
                appointments.into_iter().filter(|one| is_current(&one.stream)).collect();
            writing.replace_appointments(&streams, &[], &appointments)?;
            writing.save_surveyed(kind, Surveyed { after, ..found })
        })?;
        self.listeners.agenda.send_replace(());
        Ok(())
    }

    /// If another process came first, nothing is written, and the next step starts from its work.
    fn write_if_still(
        &self,
        kind: &str,
        found: Option<Surveyed>,
        write: impl FnOnce(&dyn Transaction) -> Stored<()>,
    ) -> Result<(), Error> {
        let writing = self.store.begin(Access::Append)?;
        if writing.surveyed()?.get(kind).copied() == found {
            write(&*writing)?;
            writing.commit().map_err(StorageError::from)?;
        }
        Ok(())
    }
}

fn streams_between(
    reading: &dyn Transaction,
    kind: &'static str,
    mut after: Position,
    until: Position,
) -> Stored<BTreeSet<StreamId>> {
    let (wanted, mut streams) = (Wanted { kinds: vec![kind], ..Wanted::default() }, BTreeSet::new());
    while after < until {
        let page = reading.events(&wanted, after, until, ENTRIES_PER_STEP)?;
        streams.extend(page.events.into_iter().map(|timed| timed.event.stream));
        after = page.through;
    }
    Ok(streams)
}

/// Those of `streams`, and of their bots' streams, that have an event after `head`.
fn changed_since(
    writing: &dyn Transaction,
    streams: &[&StreamId],
    known: &Known,
    head: Position,
) -> Stored<HashSet<StreamId>> {
    let (now, mut changed) = (writing.head()?.position(), HashSet::new());
    if now != head {
        let version = |stream: &StreamId| known.folded(stream).map(|folded| folded.version).unwrap_or_default();
        let both = streams.iter().flat_map(|&stream| [stream.clone(), bots_stream(stream)]);
        let versions: Vec<_> = both.map(|stream| (stream.clone(), version(&stream))).collect();
        writing.visit_streams(&versions, now, &mut |logged| {
            if logged.position > head {
                changed.insert(logged.event.stream.clone());
            }
        })?;
    }
    Ok(changed)
}
