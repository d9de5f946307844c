//! Deciding one command. The writer, the audit and the test kit all go through here.

use turnlog_core::{Context, Position, Seed, StreamId, Version};

use crate::{Folded, Halt, LoggedEvent, ReadyCommand, Registry, StoredEvent, contain};

/// The states that commands are decided on.
pub trait States {
    /// The stream's state, or [`Halt::Missing`] if it has to be fetched first.
    fn folded(&self, stream: &StreamId) -> Result<Folded, Halt>;
}

/// What a command decided.
#[derive(Debug)]
pub struct Proposal {
    pub events: Vec<StoredEvent>,
    /// The context's seed, if the command used it.
    pub seed: Option<Seed>,
}

impl Registry {
    /// Loads and decides `command`, and gives its events as they are stored.
    pub fn decide(&self, command: &ReadyCommand, states: &dyn States, context: &Context) -> Result<Proposal, Halt> {
        let propose = || {
            let source = |stream: &StreamId| {
                let Folded { state, version, .. } = states.folded(stream)?;
                Ok(state.map(|state| (state, version)))
            };
            let changes = command.typed.run(&source, context)?;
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
            Ok(Proposal { events, seed: context.used_seed() })
        };
        contain(propose).map_err(Halt::Bug).flatten()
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
