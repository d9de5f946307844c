//! Deciding one command. The writer, the audit and the test kit all go through here.

use std::sync::Arc;

use turnlog_core::{Caller, Context, Place, Position, Seed, StreamId, Version, erased::StateSource};

use crate::{AnyState, Folded, Halt, LoggedEvent, ReadyCommand, Registry, StoredEvent, contain};

/// The states that commands are decided on.
pub trait States {
    /// The stream's state, or [`Halt::Missing`] if it has to be fetched first.
    fn folded(&self, stream: &StreamId) -> Result<Folded, Halt>;
}

/// What a command decided.
#[derive(Debug)]
pub struct Proposal {
    /// The caller as the entry records it, with the seat or role that let it send the command.
    pub caller: Caller,
    pub events: Vec<StoredEvent>,
    /// The context's seed, if the command used it.
    pub seed: Option<Seed>,
}

impl Registry {
    /// Checks the context's caller, loads and decides `command`, and gives its events as they are stored.
    pub fn decide(&self, command: &ReadyCommand, states: &dyn States, context: Context) -> Result<Proposal, Halt> {
        let permit = self.permit(command, states, &context)?;
        let context = context.sent_by(permit.caller);
        let propose = || {
            let changes = command.typed.run(&Source { registry: self, states }, &context)?;
            ensure_within_bounds(command, context.caller(), permit.confined_to.as_ref(), &changes)?;
            let mut versions: Vec<(StreamId, Version)> = Vec::new();
            let mut events = Vec::with_capacity(changes.len());
            for (stream, event) in changes {
                let kind = self.kind(stream.kind());
                let kind =
                    kind.ok_or_else(|| Halt::Bug(format!("no aggregate is registered as `{}`", stream.kind())))?;
                let version = entry_for(&mut versions, &stream, || Ok(states.folded(&stream)?.version))?;
                *version = version.next();
                events.push(kind.encode(&*event, stream, *version).map_err(|cause| Halt::Bug(cause.to_string()))?);
            }
            Ok(Proposal { caller: context.caller().clone(), events, seed: context.used_seed() })
        };
        match contain(propose).map_err(Halt::Bug).flatten() {
            Err(Halt::Refused(refusal)) if context.used_seed().is_some() => Err(Halt::RefusedAfterRoll(refusal)),
            decided => decided,
        }
    }

    /// The states after `events`. They are folded from their stored form, so that no event enters the log which
    /// cannot be read back, and a cached state is always what a later fold gives.
    pub fn fold_new(
        &self,
        events: &[StoredEvent],
        position: Position,
        states: &dyn States,
    ) -> Result<Vec<(StreamId, Folded)>, Halt> {
        let mut folds = Vec::new();
        for event in events {
            entry_for(&mut folds, &event.stream, || states.folded(&event.stream))?
                .apply(self, &LoggedEvent { position, time: "", event })
                .map_err(|cause| Halt::Bug(cause.to_string()))?;
        }
        Ok(folds)
    }
}

/// Keeps a seat to its match, and a timer or a bot from sending the same command without end.
fn ensure_within_bounds<E>(
    command: &ReadyCommand,
    caller: &Caller,
    confined_to: Option<&StreamId>,
    events: &[(StreamId, E)],
) -> Result<(), Halt> {
    let name = command.command_type.name;
    if let Some(own) = confined_to
        && events.iter().any(|(stream, _)| stream != own)
    {
        return Err(Halt::Forbidden(format!(
            "this `{name}` would change more than {own}, and the rules keep its seats to that match"
        )));
    }
    let bots_match = caller.bot().and(caller.seat()).map(|seat| seat.stream().clone());
    if let Some(own) = caller.timer().or(bots_match.as_ref())
        && events.iter().all(|(stream, _)| stream != own)
    {
        return Err(Halt::Bug(format!("it leaves {own} as it is, so {caller} would send it again and again")));
    }
    Ok(())
}

struct Source<'a> {
    registry: &'a Registry,
    states: &'a dyn States,
}

impl StateSource for Source<'_> {
    fn state(&self, stream: &StreamId) -> Result<Option<(Arc<dyn AnyState>, Version)>, Halt> {
        let Folded { state, version, .. } = self.states.folded(stream)?;
        Ok(state.map(|state| (state, version)))
    }

    fn seats(&self, stream: &StreamId) -> Result<Vec<Place>, Halt> {
        if self.registry.kind(stream.kind()).is_none() {
            return Err(Halt::NotFound(stream.clone()));
        }
        self.registry.places(stream, self.states)
    }
}

/// A command touches few streams, so a list serves better than a map.
fn entry_for<'a, T>(
    list: &'a mut Vec<(StreamId, T)>,
    stream: &StreamId,
    first: impl FnOnce() -> Result<T, Halt>,
) -> Result<&'a mut T, Halt> {
    if list.iter().all(|(known, _)| known != stream) {
        list.push((stream.clone(), first()?));
    }
    let found = list.iter_mut().find(|(known, _)| known == stream);
    found.map(|(_, value)| value).ok_or_else(|| Halt::Missing(stream.clone()))
}
