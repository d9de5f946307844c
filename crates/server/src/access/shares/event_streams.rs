//! Counts open event streams, so that no caller can use up another's share, or lock itself out.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{Limits, access::Holder, limits::STREAMS_PER_CALLER};

#[derive(Debug)]
pub(crate) struct EventStreams {
    limits: Limits,
    open: Arc<Mutex<Open>>,
}

#[derive(Debug, Default)]
struct Open {
    /// The oldest first, each with its number and what ends it.
    by_holder: HashMap<Holder, VecDeque<(u64, CancellationToken)>>,
    /// Those of all players and seats.
    rationed: usize,
    last_number: u64,
}

/// One open stream. Dropping it makes room for another.
pub(crate) struct Reservation {
    holder: Holder,
    number: u64,
    replaced: CancellationToken,
    open: Arc<Mutex<Open>>,
}

impl EventStreams {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, open: Arc::default() }
    }

    /// Reserves room for one more stream. For a player or a seat, an older stream is ended if need be: its own, or one
    /// of the holder who has most. So it is refused only if it has none, the server is full, and nobody has two.
    pub(crate) fn take(&self, holder: Holder) -> Option<Reservation> {
        let mut open = self.open.lock();
        let own = open.count(&holder);
        if !holder.is_rationed() {
            if own >= self.limits.streams_of_host() {
                return None;
            }
        } else if own >= STREAMS_PER_CALLER {
            open.end(&holder, |_| true)?;
        } else if open.rationed >= self.limits.streams_of_players() {
            let richer = open.richest().filter(|richest| open.count(richest) > own + 1).cloned();
            open.end(richer.as_ref().unwrap_or(&holder), |_| true)?;
        }
        open.last_number += 1;
        open.rationed += usize::from(holder.is_rationed());
        let (number, replaced) = (open.last_number, CancellationToken::new());
        open.by_holder.entry(holder.clone()).or_default().push_back((number, replaced.clone()));
        Some(Reservation { holder, number, replaced, open: self.open.clone() })
    }

    pub(crate) fn in_use(&self) -> usize {
        let open = self.open.lock();
        open.rationed + open.count(&Holder::Host) + open.count(&Holder::Viewers)
    }
}

impl Open {
    fn count(&self, holder: &Holder) -> usize {
        self.by_holder.get(holder).map_or(0, VecDeque::len)
    }

    fn richest(&self) -> Option<&Holder> {
        let rationed = self.by_holder.iter().filter(|(holder, _)| holder.is_rationed());
        rationed.max_by_key(|(_, streams)| streams.len()).map(|(holder, _)| holder)
    }

    /// Ends the oldest stream of `holder` whose number is wanted, if there is one.
    fn end(&mut self, holder: &Holder, is_wanted: impl Fn(u64) -> bool) -> Option<()> {
        let streams = self.by_holder.get_mut(holder)?;
        let (_, replaced) = streams.remove(streams.iter().position(|(number, _)| is_wanted(*number))?)?;
        replaced.cancel();
        if streams.is_empty() {
            self.by_holder.remove(holder);
        }
        self.rationed -= usize::from(holder.is_rationed());
        Some(())
    }
}

impl Reservation {
    /// Waits until a newer stream has taken its place.
    pub(crate) async fn until_replaced(&self) {
        self.replaced.cancelled().await;
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.open.lock().end(&self.holder, |number| number == self.number);
    }
}
