//! What a reader makes of the log, whether that comes from the database or from the tail.

use std::collections::VecDeque;

use turnlog_runtime::{
    Registry,
    store::{Log, Stored},
};

use super::tail::SharedEntry;
use crate::{Error, Mark, Position, Recorded, StreamId};

/// The most entries in a page.
pub(super) const PAGE: u64 = 256;

pub(super) trait Source: Clone + Send + 'static {
    type Item: Send;

    /// The stream that all its items come from, if there is one.
    fn stream(&self) -> Option<&StreamId>;

    /// The next items in `after + 1 ..= until`.
    fn read(&self, log: &dyn Log, registry: &Registry, after: Position, until: Position) -> Stored<Page<Self>>;

    /// Adds the items that [`Source::read`] would make of this entry.
    fn pick(&self, shared: &SharedEntry, registry: &Registry, items: &mut Items<Self>);

    /// The item as an event, whose personal values are put in as it is handed out. The raw log shows none.
    fn as_event(_item: &mut Self::Item) -> Option<&mut Recorded> {
        None
    }
}

/// Each with the mark of its entry.
pub(super) type Items<S> = VecDeque<(Mark, Result<<S as Source>::Item, Error>)>;

pub(super) struct Page<S: Source> {
    pub(super) items: Items<S>,
    /// The page covers the log up to this position, even if the last entries gave no items.
    pub(super) through: Position,
}

impl<S: Source> Page<S> {
    pub(super) fn empty(through: Position) -> Self {
        Self { items: VecDeque::new(), through }
    }
}
