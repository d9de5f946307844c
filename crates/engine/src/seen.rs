//! Finds out whether the log is still the one that a reader has read.

use std::collections::HashMap;

use turnlog_core::{Head, Mark, Position, StreamId, Unreadable};
use turnlog_runtime::{
    Entry, Folded,
    store::{EntryFilter, Log, Stored},
};

use crate::{Engine, Error, states};

/// The last entry that a reader knows of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Seen {
    /// As the reader was given it, to keep outside this process.
    Mark(Mark),
    /// As this process has read it. A hash tells entries apart even under a clock that stands still.
    Head(Head),
}

impl Seen {
    /// Fails unless the log has this entry. Gives the log's head.
    pub(crate) fn ensure_in(self, log: &dyn Log) -> Result<Head, Error> {
        let head = log.head()?;
        let (position, is_there) = match self {
            Self::Head(seen) if seen == head || seen.position() == Position::ZERO => return Ok(head),
            Self::Mark(seen) if seen.time().is_none() => return Ok(head),
            Self::Head(seen) => (seen.position(), holds(log, seen)?),
            Self::Mark(seen) => (seen.position(), mark_at(log, seen.position())? == seen),
        };
        if is_there { Ok(head) } else { Err(Error::Rewound { position }) }
    }
}

impl Engine {
    /// Lets `read` see the log and its head in one transaction, unless the log has lost what was `seen`.
    pub fn read_on<T>(&self, seen: Seen, read: impl FnOnce(&dyn Log, Head) -> Stored<T>) -> Result<T, Error> {
        let reading = self.reading()?;
        let head = seen.ensure_in(&*reading)?;
        Ok(read(&*reading, head)?)
    }

    /// Each of `streams` as that very entry left it, unless the log has lost it.
    pub fn states_at(
        &self,
        head: Head,
        streams: &[StreamId],
    ) -> Result<HashMap<StreamId, Result<Folded, Unreadable>>, Error> {
        let reading = self.reading()?;
        Seen::Head(head).ensure_in(&*reading)?;
        Ok(states::load(&*reading, &self.registry, &Vec::from_iter(streams), head.position())?)
    }

    /// Fails unless the log has the entry of `mark`. Gives that entry's mark, with its time.
    pub fn confirm(&self, mark: Mark) -> Result<Mark, Error> {
        let reading = self.reading()?;
        let (position, head) = (mark.position(), Seen::Mark(mark).ensure_in(&*reading)?.position());
        match mark.time() {
            Some(_) => Ok(mark),
            None if position > head => Err(Error::PastHead { position, head }),
            None => Ok(mark_at(&*reading, position)?),
        }
    }
}

pub(crate) fn holds(log: &dyn Log, head: Head) -> Stored<bool> {
    Ok(head == Head::default() || entry_at(log, head.position())?.is_some_and(|entry| entry.head() == head))
}

/// The mark of the entry at `position`. It has no time if there is no such entry.
pub(crate) fn mark_at(log: &dyn Log, position: Position) -> Stored<Mark> {
    Ok(entry_at(log, position)?.map_or(position.into(), |entry| entry.mark()))
}

fn entry_at(log: &dyn Log, position: Position) -> Stored<Option<Entry>> {
    let page = log.entries(&EntryFilter::default(), position.previous(), position, 1)?;
    Ok(page.entries.into_iter().find(|entry| entry.position == position))
}
