//! Holds the newest state of each stream until its reader comes, so a slow one costs no more than a quick one.

use std::{
    collections::{HashMap, VecDeque},
    task::{Context, Poll, Waker},
};

use parking_lot::Mutex;

use super::view::Angles;
use crate::StreamId;

#[derive(Default)]
pub(super) struct Mailbox(Mutex<Contents>);

#[derive(Default)]
struct Contents {
    /// A stream keeps its place when it changes again, so that a busy one cannot starve the others.
    order: VecDeque<StreamId>,
    newest: HashMap<StreamId, Angles>,
    is_closed: bool,
    waker: Option<Waker>,
}

impl Mailbox {
    pub(super) fn put(&self, stream: &StreamId, angles: Angles) {
        self.change(|contents| {
            if contents.newest.insert(stream.clone(), angles).is_none() {
                contents.order.push_back(stream.clone());
            }
        });
    }

    /// Unread states are not handed out after this, since they may be from a log that has gone back.
    pub(super) fn close(&self) {
        self.change(|contents| contents.is_closed = true);
    }

    fn change(&self, change: impl FnOnce(&mut Contents)) {
        let mut contents = self.0.lock();
        change(&mut contents);
        let waker = contents.waker.take();
        drop(contents);
        if let Some(waker) = waker {
            waker.wake();
        }
    }

    /// Nothing once it is closed.
    pub(super) fn poll_take(&self, context: &Context<'_>) -> Poll<Option<(StreamId, Angles)>> {
        let contents = &mut *self.0.lock();
        if contents.is_closed {
            return Poll::Ready(None);
        }
        match contents.order.pop_front() {
            Some(stream) => Poll::Ready(contents.newest.remove_entry(&stream)),
            None => {
                contents.waker = Some(context.waker().clone());
                Poll::Pending
            }
        }
    }

    pub(super) fn unread(&self) -> Vec<StreamId> {
        self.0.lock().order.iter().cloned().collect()
    }

    /// Whether it has been told that its reader sees nothing of `stream`.
    pub(super) fn has_nothing_of(&self, stream: &StreamId) -> bool {
        self.0.lock().newest.get(stream).is_some_and(|angles| angles.as_ref().is_ok_and(Vec::is_empty))
    }
}
