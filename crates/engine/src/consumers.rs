//! The positions of durable consumers. None is stored or given out for a log that has lost what its consumer has seen.

use std::collections::BTreeMap;

use turnlog_core::{Mark, Position};
use turnlog_runtime::store::{Access, StorageError, Transaction};

use crate::{Engine, Error, Seen, seen::mark_at};

impl Engine {
    /// Each consumer's name and position.
    pub fn consumers(&self) -> Result<BTreeMap<String, Position>, Error> {
        Ok(self.reading()?.consumers()?.into_iter().map(|(name, mark)| (name, mark.position())).collect())
    }

    /// Where the consumer goes on: where it last acknowledged, or after `start` if it is new.
    pub fn start_consumer(&self, name: &str, start: Position, seen: Seen) -> Result<Mark, Error> {
        self.write_consumers(|writing| {
            let head = seen.ensure_in(writing)?.position();
            match writing.consumers()?.remove(name) {
                // Format 1 stored no time with a position, so there a rewind shows only as a position past the head.
                Some(saved) if saved.position() > head => Err(Error::Rewound { position: saved.position() }),
                Some(saved) => Seen::Mark(saved).ensure_in(writing).map(|_| saved),
                None if start > head => Err(Error::PastHead { position: start, head }),
                None => {
                    let start = mark_at(writing, start)?;
                    writing.save_consumer(name, Some(start))?;
                    Ok(start)
                }
            }
        })
    }

    /// Stores that the consumer has `reached` a position, unless one of its name has come further.
    pub fn advance_consumer(&self, name: &str, reached: Position, seen: Seen) -> Result<(), Error> {
        self.write_consumers(|writing| {
            let mark = mark_at(writing, reached)?;
            seen.ensure_in(writing)?;
            if writing.consumers()?.get(name).is_none_or(|saved| saved.position() < reached) {
                writing.save_consumer(name, Some(mark))?;
            }
            Ok(())
        })
    }

    /// Makes the consumer new again.
    pub fn forget_consumer(&self, name: &str) -> Result<(), Error> {
        self.write_consumers(|writing| Ok(writing.save_consumer(name, None)?))
    }

    fn write_consumers<T>(&self, work: impl FnOnce(&dyn Transaction) -> Result<T, Error>) -> Result<T, Error> {
        let writing = self.store.begin(Access::Derive("consumers"))?;
        let result = work(&*writing)?;
        writing.commit().map_err(StorageError::from)?;
        Ok(result)
    }
}
