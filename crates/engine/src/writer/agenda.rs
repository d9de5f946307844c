//! Keeps the agenda in step with a batch, in the same commit.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use turnlog_core::{Position, StreamId};
use turnlog_runtime::{
    Appointment, Folded, bots_stream, match_of_bots,
    store::{Stored, Surveyed, Transaction},
};

use super::batch::{Decided, Inputs};
use crate::states::{self, Known};

/// Whoever keeps time looks at the agenda at least this often, and is woken for what falls due sooner.
pub const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct AgendaUpdate {
    streams: BTreeSet<StreamId>,
    /// Changed kinds that have neither timers nor seats in this program. If they have in another, it must survey them again.
    plain_kinds: BTreeSet<&'static str>,
    /// A new log needs no survey.
    complete_kinds: Vec<(&'static str, u64)>,
    appointments: Vec<Appointment>,
    pub(super) is_urgent: bool,
}

impl AgendaUpdate {
    /// What it has to fetch goes into `decided`, and so into the cache.
    pub(super) fn after(inputs: &Inputs<'_>, decided: &mut Decided, transaction: &dyn Transaction) -> Stored<Self> {
        let Inputs { registry, cache, now, .. } = *inputs;
        let mut update = Self::default();
        if cache.head().position() == Position::ZERO {
            update.complete_kinds = registry.agenda_editions().collect();
        }
        let mut has_seated_bots = cache.has_seated_bots();
        for event in decided.new_entries().into_iter().flat_map(|entry| &entry.events) {
            if let Some(stream) = decided.folds.get(&event.stream).and_then(match_of_bots) {
                has_seated_bots = true;
                update.streams.insert(stream.clone());
            } else if registry.agenda_edition(event.stream.kind()).is_some() {
                update.streams.insert(event.stream.clone());
            } else {
                update.plain_kinds.extend(registry.kind(event.stream.kind()).map(|kind| kind.name));
            }
        }

        let mut needed: Vec<_> = update.streams.iter().cloned().collect();
        if has_seated_bots {
            needed.extend(update.streams.iter().map(bots_stream));
        }
        let known = gather(inputs, decided, &needed, transaction)?;
        let fired = timers_fired(inputs, decided);
        for stream in &update.streams {
            for mut appointment in registry.appointments(stream, &known) {
                if let Some(fired) = fired.get(stream) {
                    appointment.follow(fired, now);
                }
                update.is_urgent |= appointment.wake <= now.plus(LOOK_EVERY);
                update.appointments.push(appointment);
            }
        }
        Ok(update)
    }

    pub(super) fn write(&self, transaction: &dyn Transaction) -> Stored<()> {
        for &(kind, edition) in &self.complete_kinds {
            transaction.save_surveyed(kind, Surveyed { edition, after: Position::ZERO })?;
        }
        let (streams, kinds) = (Vec::from_iter(&self.streams), Vec::from_iter(self.plain_kinds.iter().copied()));
        transaction.replace_appointments(&streams, &kinds, &self.appointments)
    }
}

/// The states of `streams` as the batch leaves them.
fn gather(
    inputs: &Inputs<'_>,
    decided: &mut Decided,
    streams: &[StreamId],
    transaction: &dyn Transaction,
) -> Stored<Known> {
    let (mut known, mut missing) = (Known::default(), Vec::new());
    for stream in streams {
        match decided.folds.get(stream).or_else(|| inputs.cache.get(stream)) {
            Some(folded) => known.0.extend([(stream.clone(), Ok(Folded::clone(folded)))]),
            None => missing.push(stream),
        }
    }
    if !missing.is_empty() {
        for (stream, loaded) in states::load(transaction, inputs.registry, &missing, inputs.cache.head().position())? {
            if let Ok(folded) = &loaded {
                decided.folds.insert(stream.clone(), folded.clone());
            }
            known.0.insert(stream, loaded);
        }
    }
    Ok(known)
}

fn timers_fired<'a>(inputs: &Inputs<'a>, decided: &Decided) -> HashMap<&'a StreamId, &'a Appointment> {
    let accepted = inputs.commands.iter().zip(&decided.replies).filter(|(_, reply)| reply.is_ok());
    accepted.filter_map(|(command, _)| command.timer.as_deref()).map(|timer| (&timer.stream, timer)).collect()
}
