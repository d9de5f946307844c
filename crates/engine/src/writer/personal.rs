//! Lets the results of a batch show the personal values in their events.

use turnlog_core::erased::{PersonalHandle, handles_in};
use turnlog_runtime::{
    Entry,
    store::{Log, Stored, values_for},
};

use super::Reply;

/// Takes one read, and none if no event has a handle. `log` has the batch already, so that its erasures count.
pub(super) fn add_values(log: &dyn Log, replies: &mut [Reply]) -> Stored<()> {
    let values = values_for(log, replies.iter().flatten().flat_map(|committed| handles_of(&committed.entry)))?;
    if values.is_empty() {
        return Ok(());
    }
    for committed in replies.iter_mut().flatten() {
        let own = handles_of(&committed.entry).map(|handle| (handle, values.0.get(&handle).cloned().flatten()));
        committed.personal.0.extend(own);
    }
    Ok(())
}

fn handles_of(entry: &Entry) -> impl Iterator<Item = PersonalHandle> {
    entry.events.iter().flat_map(|event| handles_in(&event.data))
}
