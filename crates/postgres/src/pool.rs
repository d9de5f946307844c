//! A bounded set of connections, opened as they are needed.

use std::{
    fmt,
    time::{Duration, Instant},
};

use parking_lot::{Condvar, Mutex};
use turnlog_runtime::store::{StorageErrorKind as Kind, Stored};

use crate::{connection::Connection, place::WorldSchema};

/// How many may be lent out before all but the log's writer and health checks have to wait.
const CAPACITY: usize = 8;

/// How long an unused connection is kept. A server has few to give, so those opened for a burst of work are closed
/// again.
const IDLE_LIFE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub(crate) struct Pool {
    stock: Mutex<Stock>,
    returned: Condvar,
}

#[derive(Default)]
struct Stock {
    /// Each with the time at which it came back, the latest last.
    idle: Vec<(Connection, Instant)>,
    lent: usize,
    is_closed: bool,
}

/// The right to one connection.
pub(crate) struct Loan<'a> {
    pool: &'a Pool,
    pub(crate) connection: Option<Connection>,
}

impl Pool {
    pub(crate) fn lend(&self, place: &WorldSchema, is_urgent: bool) -> Stored<Loan<'_>> {
        let mut stock = self.stock.lock();
        let must_wait = |stock: &mut Stock| !stock.is_closed && !is_urgent && stock.lent >= CAPACITY;
        if self.returned.wait_while_for(&mut stock, must_wait, place.silence_limit()).timed_out() {
            return Err(place.error(Kind::Busy, format!("has all of this program's {CAPACITY} connections in use")));
        }
        if stock.is_closed {
            return Err(place.error(Kind::Other, "is closed"));
        }
        stock.lent += 1;
        Ok(Loan { pool: self, connection: stock.idle.pop().map(|(connection, _)| connection) })
    }

    pub(crate) fn close(&self) {
        let mut stock = self.stock.lock();
        stock.is_closed = true;
        stock.idle.clear();
        self.returned.notify_all();
    }
}

impl Loan<'_> {
    /// Closes this connection and the pool's idle ones, which lead to the same server.
    pub(crate) fn close_with_idle(&mut self) {
        self.connection = None;
        self.pool.stock.lock().idle.clear();
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut stock = self.pool.stock.lock();
        stock.lent -= 1;
        stock.idle.retain(|(_, since)| since.elapsed() < IDLE_LIFE);
        if let Some(connection) = self.connection.take()
            && connection.is_usable()
            && !stock.is_closed
        {
            stock.idle.push((connection, Instant::now()));
        }
        self.pool.returned.notify_one();
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").finish_non_exhaustive()
    }
}
