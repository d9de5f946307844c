//! Who listens to which streams, and what is due to each.

use std::{
    collections::{BTreeSet, HashMap},
    ops::RangeInclusive,
    sync::Arc,
    task::Waker,
};

use turnlog_runtime::Entry;

use super::{recent::Recent, shared_entry::SharedEntry};
use crate::{Position, StreamId};

/// Never given twice, so that a listener who was let go cannot pass for a later one.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct ListenerId(u64);

#[derive(Default)]
pub(super) struct Audience {
    last_id: ListenerId,
    inboxes: HashMap<ListenerId, Inbox>,
    by_stream: HashMap<StreamId, BTreeSet<ListenerId>>,
    of_everything: BTreeSet<ListenerId>,
}

pub(super) struct Inbox {
    /// The streams that the listener wants. With `None` it takes every entry.
    streams: Option<BTreeSet<StreamId>>,
    /// The positions between which all the entries lie that the listener has yet to hear.
    pub(super) due: Option<RangeInclusive<Position>>,
    waker: Option<Waker>,
}

impl Audience {
    pub(super) fn is_empty(&self) -> bool {
        self.inboxes.is_empty()
    }

    pub(super) fn inbox(&mut self, id: ListenerId) -> Option<&mut Inbox> {
        self.inboxes.get_mut(&id)
    }

    pub(super) fn join(&mut self, due: RangeInclusive<Position>) -> ListenerId {
        self.last_id.0 += 1;
        let inbox = Inbox { streams: None, due: Some(due).filter(|due| !due.is_empty()), waker: None };
        self.inboxes.insert(self.last_id, inbox);
        self.of_everything.insert(self.last_id);
        self.last_id
    }

    pub(super) fn narrow(&mut self, id: ListenerId, streams: BTreeSet<StreamId>) {
        let Some(inbox) = self.leave(id) else { return };
        for stream in &streams {
            self.by_stream.entry(stream.clone()).or_default().insert(id);
        }
        self.inboxes.insert(id, Inbox { streams: Some(streams), ..inbox });
    }

    pub(super) fn leave(&mut self, id: ListenerId) -> Option<Inbox> {
        let inbox = self.inboxes.remove(&id)?;
        self.of_everything.remove(&id);
        for stream in inbox.streams.iter().flatten() {
            if let Some(listeners) = self.by_stream.get_mut(stream)
                && listeners.remove(&id)
                && listeners.is_empty()
            {
                self.by_stream.remove(stream);
            }
        }
        Some(inbox)
    }

    /// Removes every listener, and gives the wakers of those that are waiting.
    pub(super) fn dismiss(&mut self) -> Vec<Waker> {
        self.by_stream.clear();
        self.of_everything.clear();
        self.inboxes.drain().filter_map(|(_, inbox)| inbox.waker).collect()
    }

    /// Makes a new entry due to those who listen to it. Those of them who wait are added to `woken`.
    pub(super) fn tell(&mut self, entry: &Entry, woken: &mut Vec<Waker>) {
        let runs = entry.events.chunk_by(|one, next| one.stream == next.stream).filter_map(<[_]>::first);
        let of_its_streams = runs.filter_map(|event| self.by_stream.get(&event.stream)).flatten();
        for id in of_its_streams.chain(&self.of_everything) {
            if let Some(inbox) = self.inboxes.get_mut(id) {
                let first = inbox.due.as_ref().map_or(entry.position, |due| *due.start());
                inbox.due = Some(first..=entry.position);
                woken.extend(inbox.waker.take());
            }
        }
    }
}

impl Inbox {
    pub(super) fn wake_later(&mut self, waker: &Waker) {
        self.waker = Some(waker.clone());
    }

    /// What it wants among the next `limit` entries that are due, and the position up to which that is all. Nothing if
    /// some are no longer kept.
    pub(super) fn take(&mut self, recent: &Recent, limit: u64) -> Option<(Vec<Arc<SharedEntry>>, Position)> {
        let head = recent.head().position();
        let Some((first, last)) = self.due.clone().map(RangeInclusive::into_inner) else {
            return Some((Vec::new(), head));
        };
        let until = last.min(first.previous().get().saturating_add(limit).into());
        let due = recent.since(first)?.take_while(|shared| shared.entry().position <= until);
        let entries = due.filter(|shared| self.wants(shared.entry())).cloned().collect();
        self.due = (until < last).then(|| until.next()..=last);
        Some((entries, if until < last { until } else { head }))
    }

    fn wants(&self, entry: &Entry) -> bool {
        self.streams.as_ref().is_none_or(|streams| entry.events.iter().any(|event| streams.contains(&event.stream)))
    }
}
