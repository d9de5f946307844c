//! Reads of personal values and of erasures, in terms of any [`Log`].

use std::collections::BTreeSet;

use turnlog_core::{
    PlayerId, Position, StreamId,
    erased::{PersonalHandle, PersonalValues, has_handles},
};

use super::{EntryFilter, Log, Stored, StreamFilter};
use crate::{ERASURE_COMMAND, ERASURE_RULES, Entry, PersonalValue, TOKEN_RULES};

/// The values of these handles. One that its handle does not vouch for counts as erased. No handles take no read.
pub fn values_for(log: &dyn Log, handles: impl IntoIterator<Item = PersonalHandle>) -> Stored<PersonalValues> {
    let mut values = PersonalValues(handles.into_iter().map(|handle| (handle, None)).collect());
    let positions: BTreeSet<_> = values.0.keys().map(|handle| handle.position).collect();
    for stored in log.personal_at(&Vec::from_iter(positions))? {
        if let Some(wanted) = stored.handle().and_then(|handle| values.0.get_mut(&handle)) {
            *wanted = Some(stored.value.into());
        }
    }
    Ok(values)
}

/// What is stored of the values that these entries brought, by position and ordinal.
pub fn values_beside(log: &dyn Log, entries: &[Entry]) -> Stored<Vec<PersonalValue>> {
    let with_handles = entries.iter().filter(|entry| has_handles(&entry.command));
    log.personal_at(&Vec::from_iter(with_handles.map(|entry| entry.position)))
}

/// The first entry after `position` that forgets `player`.
pub fn erasure_after(log: &dyn Log, player: &PlayerId, position: Position) -> Stored<Option<Entry>> {
    let filter = EntryFilter {
        stream: Some(StreamId::from_stored(&format!("{TOKEN_RULES}/{player}"))),
        of_type: Some(ERASURE_COMMAND.to_owned()),
        ..EntryFilter::default()
    };
    Ok(log.entries(&filter, position, log.head()?.position(), 1)?.entries.pop())
}

/// The position of the last entry that forgets a player, or 0.
pub fn last_erasure(log: &dyn Log) -> Stored<Position> {
    let streams = log.streams(&StreamFilter { kind: ERASURE_RULES.to_owned(), after: String::new(), limit: 1 })?;
    Ok(streams.first().map_or(Position::ZERO, |erasures| erasures.position))
}
