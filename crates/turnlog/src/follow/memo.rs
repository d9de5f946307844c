//! Remembers what was read from the log, for as long as the tail hears of nothing that could change it.
//!
//! The tail hears this process's commits before their callers do, and other processes' within a tenth of a second.
//! If it has had no word from the database for a second, nothing that is remembered counts.

use std::hash::Hash;

use parking_lot::Mutex;
use quick_cache::unsync::Cache;

use super::tail::Listener;
use crate::{Error, StreamId, World};

/// More than a server has callers at one time. What is pushed out is read again.
const CAPACITY: usize = 65_536;

pub(crate) struct Memo<K, V>(Mutex<Cache<K, (V, Listener)>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Cache::new(CAPACITY)))
    }

    /// What `read` gives. It is read again after an event of the stream `changed_by`, and after the log has gone back.
    pub(crate) async fn get_or_read(
        &self,
        world: &World,
        (key, changed_by): (K, Option<&StreamId>),
        read: impl Future<Output = Result<V, Error>>,
    ) -> Result<V, Error> {
        if let Some((value, listener)) = self.0.lock().get(&key)
            && listener.has_missed_nothing()
        {
            return Ok(value.clone());
        }
        // Listening begins before the read, so that no change falls between the two.
        let (_, mut listener) = world.listen_from_head().await?;
        listener.only(changed_by.cloned());
        listener.skip_what_is_due();
        let value = read.await?;
        self.0.lock().insert(key, (value.clone(), listener));
        Ok(value)
    }
}
