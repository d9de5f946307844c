//! Keeps the agenda and the roster in step with a batch, in the same commit.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use turnlog_core::{Position, StreamId};
use turnlog_runtime::{
    Appointment, Folded, Holding, bots_stream, match_of_bots,
    store::{Stored, Surveyed, Transaction},
};

use super::batch::{Decided, Inputs};
use crate::states::{self, Known};

/// Whoever keeps time looks at the agenda at least this often, and is woken for what falls due sooner.
pub const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct AgendaUpdate {
    streams: BTreeSet<StreamId>,
    /// Changed kinds that have no timers, seats or owner in this program. If they have in another, it must survey them again.
    plain_kinds: BTreeSet<&'static str>,
    /// A new log needs no survey.
    complete_kinds: Vec<(&'static str, Surveyed)>,
    appointments: Vec<Appointment>,
    /// The streams whose holdings have changed, and the new ones.
    changed_hands: Vec<StreamId>,
    holdings: Vec<Holding>,
    pub(super) is_urgent: bool,
}

impl AgendaUpdate {
    /// What it has to fetch goes into `decided`, and so into the cache.
    pub(super) fn after(inputs: &Inputs<'_>, decided: &mut Decided, transaction: &dyn Transaction) -> Stored<Self> {
        let Inputs { registry, cache, now, .. } = *inputs;
        let mut update = Self::default();
        if cache.head().position() == Position::ZERO {
            let complete =
                |kind, edition| Surveyed { edition, after: Position::ZERO, has_roster: registry.has_players(kind) };
            update.complete_kinds =
                registry.agenda_editions().map(|(kind, edition)| (kind, complete(kind, edition))).collect();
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
            if let Some(holdings) = changed_holdings(inputs, decided, stream) {
                update.changed_hands.push(stream.clone());
                update.holdings.extend(holdings);
            }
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
        for &(kind, surveyed) in &self.complete_kinds {
            transaction.save_surveyed(kind, surveyed)?;
        }
        if !self.changed_hands.is_empty() {
            transaction.replace_holdings(&Vec::from_iter(&self.changed_hands), &self.holdings)?;
        }
        let (streams, kinds) = (Vec::from_iter(&self.streams), Vec::from_iter(self.plain_kinds.iter().copied()));
        transaction.replace_appointments(&streams, &kinds, &self.appointments)
    }
}

/// Nothing after an ordinary move, and nothing if the rules fail to tell, which leaves the players what they had.
fn changed_holdings(inputs: &Inputs<'_>, decided: &Decided, stream: &StreamId) -> Option<Vec<Holding>> {
    let holdings = |folded| inputs.registry.holdings(stream, folded).ok();
    let now = holdings(decided.folds.get(stream)?)?;
    let before = inputs.cache.get(stream).or_else(|| decided.fetched.get(stream)).and_then(holdings);
    (before.as_ref() != Some(&now)).then_some(now)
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
