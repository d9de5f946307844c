//! States, from a snapshot and the events after it.

use std::collections::HashMap;

use turnlog_core::{Position, StreamId, Unreadable};
use turnlog_runtime::{
    Folded, Halt, Registry, States, bots_stream,
    store::{Stored, Transaction},
};

/// Each of `streams` as it stood at `until`, in two round trips. One that cannot be read does not spoil the others.
pub(crate) fn load(
    transaction: &dyn Transaction,
    registry: &Registry,
    streams: &[&StreamId],
    until: Position,
) -> Stored<HashMap<StreamId, Result<Folded, Unreadable>>> {
    let mut folds: HashMap<_, _> = streams.iter().map(|&stream| (stream.clone(), Ok(Folded::default()))).collect();
    for snapshot in transaction.snapshots(streams)?.into_iter().filter(|snapshot| snapshot.position <= until) {
        if let Some(folded) = Folded::restore(registry, &snapshot) {
            folds.insert(snapshot.stream, Ok(folded));
        }
    }
    let starts: Vec<_> =
        folds.iter().filter_map(|(stream, folded)| Some((stream.clone(), folded.as_ref().ok()?.version))).collect();
    transaction.visit_streams(&starts, until, &mut |logged| {
        if let Some(result) = folds.get_mut(&logged.event.stream)
            && let Ok(folded) = result
            && let Err(unreadable) = folded.apply(registry, logged)
        {
            *result = Err(unreadable);
        }
    })?;
    Ok(folds)
}

/// States that have been loaded. Any other stream counts as one that does not exist.
#[derive(Default)]
pub(crate) struct Known(pub(crate) HashMap<StreamId, Result<Folded, Unreadable>>);

impl States for Known {
    fn folded(&self, stream: &StreamId) -> Result<Folded, Halt> {
        self.0.get(stream).cloned().unwrap_or(Ok(Folded::default())).map_err(Halt::Unreadable)
    }
}

impl Known {
    /// Loads `streams`, and the bots that the host has seated at them.
    pub(crate) fn with_bots(
        transaction: &dyn Transaction,
        registry: &Registry,
        streams: &[&StreamId],
        until: Position,
    ) -> Stored<Self> {
        let bots: Vec<_> = streams.iter().map(|stream| bots_stream(stream)).collect();
        let all: Vec<_> = streams.iter().copied().chain(&bots).collect();
        load(transaction, registry, &all, until).map(Self)
    }
}
