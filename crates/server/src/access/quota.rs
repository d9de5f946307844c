//! Counts open event streams, so that no kind of caller, and no one seat, can use up the others' share.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use turnlog::Seat;

use super::{Caller, Role};

const PER_SEAT: usize = 8;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Share {
    Role(Role),
    Seat(Seat),
}

type Counts = Arc<Mutex<HashMap<Share, usize>>>;

#[derive(Debug)]
pub(crate) struct Quota {
    per_role: usize,
    taken: Counts,
}

/// One open stream. Dropping it makes room for another.
pub(crate) struct Reservation {
    shares: Vec<Share>,
    taken: Counts,
}

impl Quota {
    pub(crate) fn new(per_role: usize) -> Self {
        Self { per_role, taken: Counts::default() }
    }

    pub(crate) fn take(&self, caller: &Caller) -> Option<Reservation> {
        let mut shares = vec![Share::Role(caller.role())];
        shares.extend(caller.seat().cloned().map(Share::Seat));
        let limit = |share: &Share| if matches!(share, Share::Seat(_)) { PER_SEAT } else { self.per_role };
        let mut taken = self.taken.lock();
        if shares.iter().any(|share| taken.get(share).copied().unwrap_or(0) >= limit(share)) {
            return None;
        }
        for share in &shares {
            *taken.entry(share.clone()).or_default() += 1;
        }
        Some(Reservation { shares, taken: self.taken.clone() })
    }

    pub(crate) fn in_use(&self) -> usize {
        self.taken.lock().iter().filter(|(share, _)| matches!(share, Share::Role(_))).map(|(_, count)| count).sum()
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut taken = self.taken.lock();
        for share in self.shares.drain(..) {
            if let Some(count @ 2..) = taken.remove(&share) {
                taken.insert(share, count - 1);
            }
        }
    }
}
