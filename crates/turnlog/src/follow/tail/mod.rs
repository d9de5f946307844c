//! The log's last entries, kept once for a whole process and handed out by stream.
//!
//! An entry wakes only those who listen to one of its streams, or to all. A listener has no queue, but only the
//! positions between which something is due to it. Whoever the tail cannot serve without a gap is let go, and reads the
//! database: a listener whose entries are no longer kept, and all of them if the log goes back or cannot be read.

mod audience;
mod recent;
mod shared_entry;

use std::{
    fmt,
    sync::{Arc, OnceLock},
    task::{Context, Poll, ready},
    thread::Thread,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::task::coop;
use turnlog_engine::OnCommit;
use turnlog_runtime::Entry;

use self::{
    audience::{Audience, ListenerId},
    recent::Recent,
};
use crate::{Head, Position, StreamId};

pub(crate) use self::shared_entry::SharedEntry;

/// Ten times as long as its supplier takes between two looks.
const CURRENT_FOR: Duration = Duration::from_secs(1);

#[derive(Default)]
pub(crate) struct Tail {
    state: Mutex<TailState>,
    /// The thread that reads what the tail lacks, when it is unparked.
    supplier: OnceLock<Thread>,
}

#[derive(Default)]
struct TailState {
    /// Nothing is kept while nobody listens.
    recent: Option<Recent>,
    audience: Audience,
    /// The end of the last commit that could not be taken in, since entries before it were missing.
    lacks_through: Position,
    /// When it was last supplied, even with nothing. That stops while the database hangs.
    supplied: Option<Instant>,
}

impl Tail {
    pub(super) fn supplied_by(&self, thread: Thread) {
        let _ = self.supplier.set(thread);
    }

    /// Its last entry, if anybody listens.
    pub(super) fn head(&self) -> Option<Head> {
        self.state.lock().recent.as_ref().map(Recent::head)
    }

    /// A listener for all that follows `head`, if the tail has that entry. An empty tail begins there.
    pub(super) fn listen(self: &Arc<Self>, head: Head) -> Option<Listener> {
        let TailState { recent, audience, supplied, .. } = &mut *self.state.lock();
        let recent = recent.get_or_insert_with(|| {
            *supplied = Some(Instant::now());
            self.ask_for_more();
            Recent::after(head)
        });
        if !recent.has(head) {
            return None;
        }
        let id = audience.join(head.position().next()..=recent.head().position());
        Some(Listener { tail: self.clone(), id, through: head.position() })
    }

    /// Takes in the entries that follow `previous`, less those that it has already.
    pub(super) fn append(&self, mut previous: Head, entries: impl Iterator<Item = Entry>) {
        let mut woken = Vec::new();
        if let TailState { recent: Some(recent), audience, lacks_through, supplied } = &mut *self.state.lock() {
            *supplied = Some(Instant::now());
            recent.trim();
            for entry in entries {
                let follows = previous == recent.head();
                previous = entry.head();
                if follows {
                    audience.tell(&entry, &mut woken);
                    recent.push(entry);
                }
            }
            // Another process has written in between, or the log has gone back.
            if !recent.has(previous) {
                *lacks_through = previous.position().max(*lacks_through);
                self.ask_for_more();
            }
        }
        for waker in woken {
            waker.wake();
        }
    }

    /// Forgets all entries, and lets every listener go.
    pub(crate) fn clear(&self) {
        let woken = {
            let mut state = self.state.lock();
            (state.recent, state.lacks_through) = (None, Position::ZERO);
            state.audience.dismiss()
        };
        for waker in woken {
            waker.wake();
        }
    }

    fn ask_for_more(&self) {
        if let Some(thread) = self.supplier.get() {
            thread.unpark();
        }
    }
}

impl OnCommit for Tail {
    fn committed(&self, previous: Head, entries: &[&Entry]) {
        self.append(previous, entries.iter().copied().cloned());
    }
}

impl fmt::Debug for Tail {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Tail").finish_non_exhaustive()
    }
}

/// Hears of new entries, once each and in order, until the tail lets it go.
pub(crate) struct Listener {
    tail: Arc<Tail>,
    id: ListenerId,
    through: Position,
}

/// What has come since a listener last asked.
pub(crate) struct Heard {
    /// Those that it listens to, which may be none.
    pub(crate) entries: Vec<Arc<SharedEntry>>,
    /// No entry that the listener wants is missing up to this position.
    pub(crate) through: Position,
    /// The last entry of the log that they are from.
    pub(crate) head: Head,
}

impl Listener {
    /// From now on it hears only entries with an event of these streams. Call it again when they change: of a stream
    /// that is new to it, it hears every entry that the tail takes in after the call.
    pub(crate) fn only(&mut self, streams: impl IntoIterator<Item = StreamId>) {
        self.tail.state.lock().audience.narrow(self.id, streams.into_iter().collect());
    }

    /// It will hear only entries that the tail takes in from now on.
    pub(super) fn skip_what_is_due(&mut self) {
        if let Some(inbox) = self.tail.state.lock().audience.inbox(self.id) {
            inbox.due = None;
        }
    }

    /// Whether no entry is due to it, it has not been let go, and the tail is current.
    pub(super) fn has_missed_nothing(&self) -> bool {
        let TailState { recent, audience, lacks_through, supplied } = &mut *self.tail.state.lock();
        recent.as_ref().is_some_and(|recent| recent.head().position() >= *lacks_through)
            && supplied.is_some_and(|when| when.elapsed() < CURRENT_FOR)
            && audience.inbox(self.id).is_some_and(|inbox| inbox.due.is_none())
    }

    /// At most `limit` entries, or nothing once it has been let go.
    pub(crate) fn poll_next(&mut self, context: &mut Context<'_>, limit: u64) -> Poll<Option<Heard>> {
        // Spends tokio's budget, so that a listener which always finds more still lets other tasks run.
        let turn = ready!(coop::poll_proceed(context));
        let TailState { recent, audience, .. } = &mut *self.tail.state.lock();
        let (Some(recent), Some(inbox)) = (recent, audience.inbox(self.id)) else { return Poll::Ready(None) };
        let head = recent.head();
        if self.through == head.position() {
            inbox.wake_later(context.waker());
            return Poll::Pending;
        }
        turn.made_progress();
        let Some((entries, through)) = inbox.take(recent, limit) else { return Poll::Ready(None) };
        self.through = through;
        Poll::Ready(Some(Heard { entries, through, head }))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        let mut state = self.tail.state.lock();
        state.audience.leave(self.id);
        if state.audience.is_empty() {
            state.recent = None;
        }
    }
}
