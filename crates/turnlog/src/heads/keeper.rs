use std::{
    sync::Arc,
    thread::{self, JoinHandle},
    time::Duration,
};

use async_trait::async_trait;
use tokio::{runtime::Handle, sync::oneshot, time::timeout};
use turnlog_runtime::contain;

use crate::KeptHead;

/// Why a [`HeadKeeper`] failed. `?` makes one of any error, and `.into()` of a text.
pub type KeeperError = Box<dyn std::error::Error + Send + Sync>;

/// Keeps heads where those who can write to the database cannot, for [`World::keep_heads`](crate::World::keep_heads).
///
/// Each call runs on a thread of its own, so it may block. One that takes too long is dropped.
#[async_trait]
pub trait HeadKeeper: Send + Sync + 'static {
    /// Stores `head` for good, as it displays. After a failure it is given that head again, or a later one.
    async fn keep(&self, head: &KeptHead) -> Result<(), KeeperError>;

    /// The highest head that it has kept, if it can tell. With it, a log that was cut short while no program ran is
    /// not written to.
    async fn latest(&self) -> Result<Option<KeptHead>, KeeperError> {
        Ok(None)
    }
}

/// A keeper that can neither hold up nor bring down its caller.
pub(super) struct Contained {
    keeper: Arc<dyn HeadKeeper>,
    patience: Duration,
    /// The thread of a call that was given up.
    abandoned: Option<JoinHandle<()>>,
}

impl Contained {
    pub(super) fn new(keeper: Arc<dyn HeadKeeper>, patience: Duration) -> Self {
        Self { keeper, patience, abandoned: None }
    }

    pub(super) async fn keep(&mut self, head: KeptHead) -> Result<(), String> {
        self.call(|keeper| async move { keeper.keep(&head).await }).await
    }

    pub(super) async fn latest(&mut self) -> Result<Option<KeptHead>, String> {
        self.call(|keeper| async move { keeper.latest().await }).await
    }

    async fn call<T: Send + 'static, F: Future<Output = Result<T, KeeperError>>>(
        &mut self,
        call: impl FnOnce(Arc<dyn HeadKeeper>) -> F + Send + 'static,
    ) -> Result<T, String> {
        // Otherwise a keeper that blocks for ever would take another thread each time.
        if self.abandoned.as_ref().is_some_and(|thread| !thread.is_finished()) {
            return Err("it still hangs in an earlier call".to_owned());
        }
        let (keeper, runtime, (mut answer, answered)) = (self.keeper.clone(), Handle::current(), oneshot::channel());
        let work = move || {
            let result = async {
                tokio::select! {
                    () = answer.closed() => Err("nobody waits for it".to_owned()),
                    result = call(keeper) => result.map_err(|cause| cause.to_string()),
                }
            };
            let result = contain(|| runtime.block_on(result)).flatten();
            let _ = answer.send(result);
        };
        let thread = thread::Builder::new().name("turnlog-keeper".to_owned()).spawn(work);
        let thread = thread.map_err(|cause| cause.to_string())?;
        match timeout(self.patience, answered).await {
            Ok(result) => result.unwrap_or_else(|_| Err("its thread has ended".to_owned())),
            Err(_) => {
                self.abandoned = Some(thread);
                Err(format!("it hangs: it gave no answer within {:?}", self.patience))
            }
        }
    }
}
