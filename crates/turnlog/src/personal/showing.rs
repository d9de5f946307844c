//! The values for subscribers and live views. Those hold only handles, and get the values at the moment of handing them out,
//! so that nothing which was read ahead or is shared can outlast an erasure.

use std::{
    sync::Arc,
    task::{Context, Poll, ready},
    time::Duration,
};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use quick_cache::{Weighter, unsync::Cache};
use turnlog_core::erased::{PersonalHandle, PersonalValues};
use turnlog_runtime::erasures_stream;

use crate::{Error, World};

/// Some tens of thousands of names. What is pushed out is read again.
const CACHE_BYTES: u64 = 8 * 1024 * 1024;
const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// The values that have been read since the last erasure.
#[derive(Clone)]
pub(crate) struct ValueCache(Arc<Mutex<Values>>);

/// An erased value is `None`.
type Values = Cache<PersonalHandle, Option<Arc<str>>, ByBytes>;

#[derive(Clone)]
struct ByBytes;

impl Weighter<PersonalHandle, Option<Arc<str>>> for ByBytes {
    fn weight(&self, _: &PersonalHandle, value: &Option<Arc<str>>) -> u64 {
        128 + value.as_ref().map_or(0, |value| value.len() as u64)
    }
}

impl World {
    async fn value_cache(&self) -> Result<ValueCache, Error> {
        let empty = async { Ok(ValueCache(Arc::new(Mutex::new(Cache::with_weighter(CACHE_BYTES, ByBytes))))) };
        self.0.personal_values.get_or_read(self, ((), Some(&erasures_stream())), empty).await
    }

    async fn cached_values(&self, handles: Vec<PersonalHandle>) -> Result<PersonalValues, Error> {
        let mut cache = self.value_cache().await?;
        loop {
            let cached = |handle: &PersonalHandle| Some((*handle, cache.0.lock().get(handle)?.clone()));
            if let Some(values) = handles.iter().map(cached).collect() {
                return Ok(PersonalValues(values));
            }
            let wanted = handles.clone();
            let values = self.read(move |engine| engine.personal_values(wanted)).await?;
            // After an erasure there is another cache, and what was just read may be from before it.
            let earlier = std::mem::replace(&mut cache, self.value_cache().await?);
            if Arc::ptr_eq(&earlier.0, &cache.0) {
                for (handle, value) in &values.0 {
                    cache.0.lock().insert(*handle, value.clone());
                }
                return Ok(values);
            }
        }
    }
}

/// One reader's wait for the values of what it is to hand out next.
#[derive(Default)]
pub(crate) struct ValueWait {
    /// In a mutex only so that a reader is `Sync`.
    reading: Option<Mutex<BoxFuture<'static, Result<PersonalValues, Error>>>>,
    has_failed: bool,
}

impl ValueWait {
    /// Until it is ready, each call must be for the same handles.
    pub(crate) fn poll(
        &mut self,
        world: &World,
        handles: impl Iterator<Item = PersonalHandle>,
        context: &mut Context<'_>,
    ) -> Poll<Result<PersonalValues, Error>> {
        let has_failed = self.has_failed;
        let reading = self.reading.get_or_insert_with(|| {
            let (world, handles) = (world.clone(), handles.collect());
            Mutex::new(Box::pin(async move {
                if has_failed {
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                }
                world.cached_values(handles).await
            }))
        });
        let values = ready!(reading.get_mut().as_mut().poll(context));
        *self = Self { reading: None, has_failed: values.is_err() };
        Poll::Ready(values)
    }
}
