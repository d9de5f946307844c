//! Keeps the tail supplied: by this process's writer, and by one thread that reads what other processes append.

use std::{
    sync::{Arc, Weak},
    thread,
    time::Duration,
};

use turnlog_engine::{Engine, Seen};
use turnlog_runtime::store::{EntryFilter, PAGE_ENTRIES};

use super::tail::{Listener, Tail};
use crate::{Error, Head, Mark, World, world::Shared};

const POLL_EVERY: Duration = Duration::from_millis(100);

/// Past this many entries, it is quicker for each listener to read what it wants of them.
const MAX_LAG: u64 = 16 * PAGE_ENTRIES;

impl World {
    /// A listener for every entry after `head`. There is none if the tail does not have that entry, since the log has
    /// gone far on, or back: then read from the database, and ask again with the head found there.
    pub(crate) async fn listen(&self, head: Head) -> Result<Option<Listener>, Error> {
        let tail = self.0.tail.clone();
        self.0.watching.call_once(|| self.start_watching());
        let mut listener = tail.listen(head);
        if listener.is_none() {
            let behind = tail.clone();
            self.read(move |engine| read_next(engine, &behind)).await?;
            listener = tail.listen(head);
        }
        // `World::close` dismisses only the listeners that exist by then, and this one may have joined later.
        if self.is_closed() { Err(Error::Closed) } else { Ok(listener) }
    }

    /// The log's head, and a listener for every entry after it.
    pub(crate) async fn listen_from_head(&self) -> Result<(Head, Listener), Error> {
        loop {
            let head = self.read(|engine| engine.read_on(Seen::Mark(Mark::default()), |_, head| Ok(head))).await?;
            if let Some(listener) = self.listen(head).await? {
                return Ok((head, listener));
            }
        }
    }

    fn start_watching(&self) {
        let (shared, tail) = (Arc::downgrade(&self.0), self.0.tail.clone());
        match thread::Builder::new().name("turnlog-watcher".to_owned()).spawn(move || watch(&shared)) {
            Ok(watcher) => tail.supplied_by(watcher.thread().clone()),
            Err(error) => tracing::error!(%error, "subscribers will not be woken by other processes"),
        }
        self.engine().on_commit(tail);
    }
}

fn watch(shared: &Weak<Shared>) {
    if let Some(shared) = shared.upgrade() {
        let watcher = thread::current();
        shared.engine.store().on_append(Box::new(move || watcher.unpark()));
    }
    while let Some(shared) = shared.upgrade().filter(|shared| !shared.engine.is_closed()) {
        let has_more = read_next(&shared.engine, &shared.tail).unwrap_or_else(|_| {
            // Dismissed listeners read the database themselves, so they report the failure instead of waiting for ever.
            shared.tail.clear();
            false
        });
        drop(shared);
        if !has_more {
            thread::park_timeout(POLL_EVERY);
        }
    }
}

/// Adds a page of what the tail lacks, and tells whether there is more. Empties a tail that cannot go on.
fn read_next(engine: &Engine, tail: &Tail) -> Result<bool, Error> {
    // Taken before the transaction begins, so that a log which lacks it has really lost it.
    let Some(known) = tail.head() else { return Ok(false) };
    let read = engine.read_on(Seen::Head(known), |log, head| {
        if head.position().since(known.position()) > MAX_LAG {
            return Ok(None);
        }
        Ok(Some((log.entries(&EntryFilter::default(), known.position(), head.position(), PAGE_ENTRIES)?, head)))
    });
    match read {
        Ok(Some((page, head))) => {
            tail.append(known, page.entries.into_iter());
            Ok(page.through < head.position())
        }
        Ok(None) | Err(Error::Rewound { .. }) => {
            tail.clear();
            Ok(false)
        }
        Err(error) => Err(error),
    }
}
