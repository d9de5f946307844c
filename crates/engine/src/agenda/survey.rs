//! Fills the agenda and the roster from the log: after an upgrade or an import, or when either was deleted.
//!
//! It goes backwards, since the matches that are running are the recent ones. States are folded without the lock.

use std::collections::{BTreeSet, HashSet};

use turnlog_core::{Position, StreamId};
use turnlog_runtime::{
    Appointment, Kind, States, Wanted, bots_stream,
    store::{Access, StorageError, Stored, StreamFilter, Surveyed, Transaction},
};

use crate::{
    Engine, Error,
    states::{self, Known},
};

const ENTRIES_PER_STEP: u64 = 1024;

impl Engine {
    /// Takes one step for each kind that needs it, and tells whether the agenda was complete already.
    pub fn survey_agenda(&self) -> Result<bool, Error> {
        let (surveyed, head, held) = {
            let reading = self.reading()?;
            (reading.surveyed()?, reading.head()?.position(), self.held_kinds(&*reading)?)
        };
        let mut is_complete = true;
        for (kind, edition) in self.registry.agenda_editions().filter(|_| head > Position::ZERO) {
            let found = surveyed.get(kind).copied();
            // Each commit of the older release would have a survey of this edition begin again, so it waits for the activation.
            let edition = match found {
                Some(found) if held.contains(&kind) && !self.lacks_roster(kind, found) => edition.min(found.edition),
                _ => edition,
            };
            match found {
                // A newer program's survey is left to that program.
                Some(found) if found.edition > edition => continue,
                Some(found) if found.is_complete(edition) => continue,
                Some(found) if found.edition == edition => self.survey_step(kind, found)?,
                found => self.begin_survey(kind, edition, found)?,
            }
            is_complete = false;
        }
        Ok(is_complete)
    }

    fn held_kinds(&self, reading: &dyn Transaction) -> Stored<Vec<&'static str>> {
        if !self.settings.holds_rules {
            return Ok(Vec::new());
        }
        let active = self.registry.active_rules(&reading.versions()?);
        let is_held = |kind: &&Kind| active.get(kind.rule_set).is_some_and(|&active| active < kind.rules_version);
        Ok(self.registry.kinds().filter(is_held).map(|kind| kind.name).collect())
    }

    fn lacks_roster(&self, kind: &str, found: Surveyed) -> bool {
        found.after == Position::ZERO && !found.has_roster && self.registry.has_players(kind)
    }

    fn begin_survey(&self, kind: &str, edition: u64, found: Option<Surveyed>) -> Result<(), Error> {
        self.write_if_still(kind, found, |writing| {
            // A kind that is new to a long log need not be looked for in it.
            let first = writing.streams(&StreamFilter { kind: kind.to_owned(), after: String::new(), limit: 1 })?;
            let after = if first.is_empty() { Position::ZERO } else { writing.head()?.position() };
            let has_roster = found.is_some_and(|found| found.has_roster);
            self.save_progress(writing, kind, Surveyed { edition, after, has_roster })
        })
    }

    fn save_progress(&self, writing: &dyn Transaction, kind: &str, mut surveyed: Surveyed) -> Stored<()> {
        surveyed.has_roster |= surveyed.after == Position::ZERO && self.registry.has_players(kind);
        writing.save_surveyed(kind, surveyed)
    }

    fn survey_step(&self, kind: &'static str, found: Surveyed) -> Result<(), Error> {
        let reading = self.reading()?;
        let head = reading.head()?.position();
        let until = found.after.min(head);
        let after = Position::new(until.get().saturating_sub(ENTRIES_PER_STEP));
        let streams = streams_between(&*reading, kind, after, until)?;
        let streams: Vec<_> = streams.iter().collect();
        let mut known = Known::with_bots(&*reading, &self.registry, &streams, head)?;
        drop(reading);

        let appointments: Vec<_> =
            streams.iter().flat_map(|stream| self.registry.appointments(stream, &known)).collect();
        self.write_if_still(kind, Some(found), |writing| {
            // Streams that have changed since `head` are skipped: the writer has stored their appointments.
            let changed = changed_since(writing, &streams, &known, head)?;
            let is_current = |stream: &StreamId| !changed.contains(stream) && !changed.contains(&bots_stream(stream));
            let (current, moved_on): (Vec<_>, Vec<_>) = streams.iter().partition(|stream| is_current(stream));
            let appointments: Vec<Appointment> =
                appointments.into_iter().filter(|one| is_current(&one.stream)).collect();
            writing.replace_appointments(&current, &appointments)?;
            // The writer stores holdings only when they change, so those streams' holdings are still written here, from
            // their newest states.
            if !moved_on.is_empty() {
                known.0.extend(states::load(writing, &self.registry, &moved_on, writing.head()?.position())?);
            }
            self.write_holdings(writing, &streams, &known)?;
            self.save_progress(writing, kind, Surveyed { after, ..found })
        })?;
        self.listeners.agenda.send_replace(());
        Ok(())
    }

    /// Replaces the roster's rows for `streams`. One that is unreadable, or whose rules fail, keeps its rows.
    fn write_holdings(&self, writing: &dyn Transaction, streams: &[&StreamId], known: &Known) -> Stored<()> {
        let (mut told, mut holdings) = (Vec::new(), Vec::new());
        for &stream in streams {
            if let Ok(its) = known.folded(stream).and_then(|folded| self.registry.holdings(stream, &folded)) {
                told.push(stream);
                holdings.extend(its);
            }
        }
        writing.replace_holdings(&told, &holdings)
    }

    /// Runs `write` and commits if the kind's survey still stands at `found`. If another process has moved it, nothing
    /// is written, and the next step starts from that process's work.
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
