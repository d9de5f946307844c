//! Reads of the log and of states. Each is one short transaction.

use turnlog_core::{Head, Key, Position, StreamId, Timestamp};
use turnlog_runtime::{
    Folded, Wanted,
    store::{Access, EntryFilter, EntryPage, EventPage, StreamFilter, StreamSummary, Transaction},
};

use crate::{Engine, Error, states};

impl Engine {
    pub(crate) fn reading(&self) -> Result<Box<dyn Transaction + '_>, Error> {
        Ok(self.store.begin(Access::Read)?)
    }

    /// The last entry's position and hash. Health checks ask for it, so it waits for no other reader.
    pub fn head(&self) -> Result<Head, Error> {
        Ok(self.store.begin(Access::Probe)?.head()?)
    }

    /// The clock that entries are stamped with.
    pub fn now(&self) -> Result<Timestamp, Error> {
        Ok(self.settings.now(&*self.reading()?)?)
    }

    /// The entry that is stored under `key`.
    pub fn position_of_key(&self, key: &Key) -> Result<Option<Position>, Error> {
        Ok(self.reading()?.entries_with_keys(&[key])?.first().map(|entry| entry.position))
    }

    /// Fails unless the log has come as far as `position`.
    pub fn ensure_reached(&self, position: Position) -> Result<(), Error> {
        reached(&*self.reading()?, Some(position)).map(drop)
    }

    /// The stream's state at a position, or at the head.
    pub fn state(&self, stream: &StreamId, at: Option<Position>) -> Result<Folded, Error> {
        let reading = self.reading()?;
        let position = reached(&*reading, at)?;
        match states::load(&*reading, &self.registry, &[stream], position)?.remove(stream).transpose()? {
            Some(folded) if folded.state.is_some() => Ok(folded),
            _ => Err(Error::NotFound(stream.clone())),
        }
    }

    /// Streams of one kind, in the order of their ids' bytes.
    pub fn streams(&self, filter: &StreamFilter) -> Result<Vec<StreamSummary>, Error> {
        Ok(self.reading()?.streams(filter)?)
    }

    /// The next entries in `after + 1 ..= until` that pass `filter`, and at most `limit`.
    pub fn entries(
        &self,
        filter: &EntryFilter,
        after: Position,
        until: Position,
        limit: u64,
    ) -> Result<EntryPage, Error> {
        Ok(self.reading()?.entries(filter, after, until, limit)?)
    }

    /// The wanted events of the next entries in `after + 1 ..= until`, and of at most `limit` entries.
    pub fn events(&self, wanted: &Wanted, after: Position, until: Position, limit: u64) -> Result<EventPage, Error> {
        Ok(self.reading()?.events(wanted, after, until, limit)?)
    }
}

/// `at`, or the head. It fails if the log has not come that far.
fn reached(reading: &dyn Transaction, at: Option<Position>) -> Result<Position, Error> {
    let head = reading.head()?.position();
    let position = at.unwrap_or(head);
    if position > head { Err(Error::PastHead { position, head }) } else { Ok(position) }
}
