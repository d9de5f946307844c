//! Deletes the tables that a rebuild has replaced, where the store could not drop them in one short step.

use std::{ops::ControlFlow, thread, time::Instant};

use turnlog_runtime::store::{Access, StorageError};

use super::{ReadModels, step::REST_OF_A_REBUILD, throttle::Written};
use crate::Error;

impl ReadModels {
    /// Sweeps until nothing is left, or `go_on` breaks. Whoever sweeps next then does the rest.
    pub(crate) fn sweep(&self, go_on: impl Fn() -> ControlFlow<()>) -> Result<(), Error> {
        loop {
            let mut throttle = self.sweeping.lock();
            let reading = self.store.begin(Access::Read)?;
            if !reading.has_discarded()? {
                return Ok(());
            }
            let rows = throttle.begin(reading.head()?.position(), Instant::now()).rows;
            drop(reading);
            thread::sleep(throttle.rest(REST_OF_A_REBUILD, Instant::now()));

            let writing = self.store.begin(Access::Derive("_discarded"))?;
            let (locked, head) = (Instant::now(), writing.head()?.position());
            writing.sweep_discarded(rows as u64)?;
            writing.commit().map_err(StorageError::from)?;
            throttle.end(Written { entries: 0, rows, head, locked, released: Instant::now() });
            drop(throttle);
            if go_on().is_break() {
                return Ok(());
            }
        }
    }
}
