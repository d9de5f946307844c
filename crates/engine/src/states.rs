//! States, from a snapshot and the events after it.

use std::collections::HashMap;

use turnlog_core::{
    Position, StreamId, Unreadable,
    runtime::{
        Registry, Slot,
        store::{Stored, Transaction},
    },
};

/// Each of `streams` as it stood at `until`, in two round trips. One that cannot be read does not spoil the others.
pub(crate) fn load(
    transaction: &dyn Transaction,
    registry: &Registry,
    streams: &[&StreamId],
    until: Position,
) -> Stored<HashMap<StreamId, Result<Slot, Unreadable>>> {
    let mut slots: HashMap<_, _> = streams.iter().map(|&stream| (stream.clone(), Ok(Slot::default()))).collect();
    for snapshot in transaction.snapshots(streams)?.into_iter().filter(|snapshot| snapshot.position <= until) {
        slots.extend(Slot::restore(registry, &snapshot).map(|slot| (snapshot.stream, Ok(slot))));
    }
    let starts: Vec<_> =
        slots.iter().filter_map(|(stream, slot)| Some((stream.clone(), slot.as_ref().ok()?.version))).collect();
    transaction.visit_streams(&starts, until, &mut |logged| {
        if let Some(result) = slots.get_mut(&logged.event.stream)
            && let Ok(slot) = result
            && let Err(unreadable) = slot.apply(registry, logged)
        {
            *result = Err(unreadable);
        }
    })?;
    Ok(slots)
}
