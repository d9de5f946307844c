//! Keeps the agenda and the roster in step with a batch, in the same commit.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    time::Duration,
};

use turnlog_core::{Position, StreamId, Timestamp};
use turnlog_runtime::{
    Appointment, Errand, Folded, Holding, Registry, States, bots_stream, match_of_bots,
    store::{Stored, Surveyed, Transaction},
};

use super::batch::{Decided, Inputs};
use crate::states::{self, Known};

/// The tasks that fire timers and run bots read the agenda at least this often, and are woken for what falls due
/// sooner.
pub const LOOK_EVERY: Duration = Duration::from_millis(100);

#[derive(Default)]
pub(super) struct AgendaUpdate {
    streams: BTreeSet<StreamId>,
    /// The changed kinds, each with its edition in this program. Another may know of timers that this one does not.
    kinds: BTreeMap<&'static str, Option<u64>>,
    /// The kinds to mark as fully surveyed. Only a log's first batch has any, since a new log needs no survey.
    complete_kinds: Vec<(&'static str, Surveyed)>,
    appointments: Vec<Appointment>,
    /// The streams whose holdings have changed, and the new ones.
    changed_hands: Vec<StreamId>,
    holdings: Vec<Holding>,
    pub(super) is_urgent: bool,
}

impl AgendaUpdate {
    /// The update that the batch `decided` calls for. States that it has to fetch go into `decided`, and so into the
    /// cache.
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
            let seated_at = decided.folds.get(&event.stream).and_then(match_of_bots);
            has_seated_bots |= seated_at.is_some();
            let stream = seated_at.unwrap_or(&event.stream);
            if let Some(kind) = registry.kind(stream.kind())
                && update.kinds.entry(kind.name).or_insert_with(|| registry.agenda_edition(kind.name)).is_some()
            {
                update.streams.insert(stream.clone());
            }
        }

        let mut needed: Vec<_> = update.streams.iter().cloned().collect();
        if has_seated_bots {
            needed.extend(update.streams.iter().map(bots_stream));
        }
        let known = gather(inputs, decided, &needed, transaction)?;
        let errands = errands_by_stream(inputs, decided);
        // Appointments that are due at once wake at the head's position, read as microseconds since 1970. So they run
        // in the log's order, and that time is past however the clock jumps.
        let in_turn = Timestamp::from_unix_micros(decided.head.position().get().cast_signed()).min(now);
        for stream in &update.streams {
            if let Some(holdings) = changed_holdings(inputs, decided, stream) {
                update.changed_hands.push(stream.clone());
                update.holdings.extend(holdings);
            }
            for mut appointment in registry.appointments(stream, &known) {
                if appointment.due.is_none() {
                    appointment.wake = in_turn;
                }
                if let Some(sent) = errands.get(stream)
                    && !is_awaited_bot(registry, &appointment, &known)
                {
                    appointment.follow(sent, now);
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
        for (kind, &edition) in &self.kinds {
            transaction.lower_edition(kind, edition)?;
        }
        transaction.replace_appointments(&Vec::from_iter(&self.streams), &self.appointments)
    }
}

/// The stream's holdings, if the batch has changed them. `None` too if the rules fail to give them, so that players
/// keep what they had.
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
            Some(folded) => {
                known.0.insert(stream.clone(), Ok(Folded::clone(folded)));
            }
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

/// The timer or the bot's turn that has changed each stream. Timers of several streams can set each other off.
fn errands_by_stream<'a>(inputs: &Inputs<'a>, decided: &Decided) -> HashMap<StreamId, &'a Appointment> {
    let mut errands = HashMap::new();
    for (command, reply) in inputs.commands.iter().zip(&decided.replies) {
        if let (Some(appointment), Ok(committed)) = (&command.appointment, reply) {
            errands.extend(committed.entry.events.iter().map(|event| (event.stream.clone(), &**appointment)));
        }
    }
    errands
}

/// Whether this is a bot's turn in a match that waits for a move. Such a bot is never backed off as a loop: it may move
/// any number of times in a row, as in a game of patience.
fn is_awaited_bot(registry: &Registry, Appointment { stream, errand, .. }: &Appointment, known: &Known) -> bool {
    let (Errand::Bot { .. }, Ok(folded)) = (errand, known.folded(stream)) else { return false };
    registry.as_match(stream, &folded).is_some_and(|state| state.waiting_for().is_ok_and(|seats| !seats.is_empty()))
}
