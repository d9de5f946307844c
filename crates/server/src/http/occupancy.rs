//! Who holds each connection, so that neither strangers nor any one caller can crowd out the others.
//!
//! A connection belongs to the caller who used it last, since a proxy sends many callers' requests over one.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tokio::sync::oneshot;

use crate::{Limits, access::Holder};

/// How long a connection is safe when it is new or has just been used: time for a request that is on its way.
const GRACE: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub(super) struct Occupancy {
    limits: Limits,
    table: Arc<Mutex<Table>>,
}

#[derive(Default)]
struct Table {
    rows: HashMap<u64, Row>,
    /// The connections with no request in progress, in the order in which they are closed to make room.
    spare: BTreeSet<(ClosingOrder, u64)>,
    by_holder: HashMap<Holder, Vec<u64>>,
    last_number: u64,
}

struct Row {
    holder: Option<Holder>,
    rank: ClosingOrder,
    /// How many requests are in progress. It can exceed one, since an answer may still be held when the next request
    /// begins.
    uses: u32,
    dismiss: oneshot::Sender<ClosingOrder>,
}

/// Which connection is closed first: those that have shown no token before idle ones, and within each the earliest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum ClosingOrder {
    Stranger(Instant),
    Idle(Instant),
}

/// One connection's row, for as long as it lives.
pub(super) struct Tenancy {
    occupancy: Occupancy,
    number: u64,
}

/// Keeps its connection from being closed to make room.
pub(super) struct InUse(Arc<Tenancy>);

impl Occupancy {
    pub(super) fn new(limits: Limits) -> Self {
        Self { limits, table: Arc::default() }
    }

    /// Registers a new connection, if there is room or another can be closed for it. The receiver fires when this
    /// connection must in turn make room.
    pub(super) fn admit(&self) -> Option<(Arc<Tenancy>, oneshot::Receiver<ClosingOrder>)> {
        let mut table = self.table.lock();
        if table.rows.len() >= self.limits.connections {
            // Only the first eighth are candidates, and strangers sort first. So a new connection displaces an idle one
            // only while those without a token are few.
            let mut first = table.spare.iter().take(self.limits.connections.div_ceil(8));
            let &(_, number) =
                first.find(|(ClosingOrder::Stranger(since) | ClosingOrder::Idle(since), _)| since.elapsed() > GRACE)?;
            table.dismiss(number);
        }
        table.last_number += 1;
        let (number, rank, (dismiss, dismissed)) =
            (table.last_number, ClosingOrder::Stranger(Instant::now()), oneshot::channel());
        table.rows.insert(number, Row { holder: None, rank, uses: 0, dismiss });
        table.spare.insert((rank, number));
        Some((Arc::new(Tenancy { occupancy: self.clone(), number }), dismissed))
    }
}

impl Table {
    fn dismiss(&mut self, number: u64) {
        self.disown(number);
        if let Some(row) = self.rows.remove(&number) {
            self.spare.remove(&(row.rank, number));
            let _ = row.dismiss.send(row.rank);
        }
    }

    fn disown(&mut self, number: u64) {
        let Some(holder) = self.rows.get_mut(&number).and_then(|row| row.holder.take()) else { return };
        let Some(numbers) = self.by_holder.get_mut(&holder) else { return };
        numbers.retain(|other| *other != number);
        if numbers.is_empty() {
            self.by_holder.remove(&holder);
        }
    }

    fn longest_idle(&self, numbers: &[u64]) -> Option<u64> {
        let idle = numbers
            .iter()
            .filter_map(|number| Some((self.rows.get(number).filter(|row| row.uses == 0)?.rank, *number)));
        idle.min().map(|(_, number)| number)
    }
}

impl Tenancy {
    pub(super) fn begin_use(self: Arc<Self>) -> InUse {
        let mut table = self.occupancy.table.lock();
        let Table { rows, spare, .. } = &mut *table;
        if let Some(row) = rows.get_mut(&self.number) {
            row.uses += 1;
            spare.remove(&(row.rank, self.number));
        }
        drop(table);
        InUse(self)
    }
}

impl InUse {
    /// Assigns the connection to `holder`. If they have their share already, their longest idle one is closed.
    /// Tells whether that could be done.
    pub(super) fn give_to(&self, holder: Holder) -> bool {
        let Tenancy { occupancy, number } = &*self.0;
        let mut table = occupancy.table.lock();
        table.disown(*number);
        if let Some(theirs) = table.by_holder.get(&holder)
            && theirs.len() >= occupancy.limits.connections_per_caller()
        {
            let Some(idle) = table.longest_idle(theirs) else { return false };
            table.dismiss(idle);
        }
        let Some(row) = table.rows.get_mut(number) else { return true };
        row.holder = Some(holder.clone());
        if holder.is_rationed() {
            table.by_holder.entry(holder).or_default().push(*number);
        }
        true
    }
}

impl Drop for InUse {
    fn drop(&mut self) {
        let mut table = self.0.occupancy.table.lock();
        let Table { rows, spare, .. } = &mut *table;
        let Some(row) = rows.get_mut(&self.0.number) else { return };
        row.uses -= 1;
        if row.uses == 0 {
            // A connection without a token keeps its place in the order, so that sending requests does not put off its
            // closing.
            if row.holder.is_some() {
                row.rank = ClosingOrder::Idle(Instant::now());
            }
            spare.insert((row.rank, self.0.number));
        }
    }
}

impl Drop for Tenancy {
    fn drop(&mut self) {
        self.occupancy.table.lock().dismiss(self.number);
    }
}
