//! Tells a process's subscribers when another process has appended.

use std::{
    sync::{Arc, Weak},
    thread,
    time::Duration,
};

use tokio::sync::watch;

use crate::{World, world::Shared};

const POLL_EVERY: Duration = Duration::from_millis(100);

impl World {
    /// Changes whenever the log may have grown, and on closing. However many wait, one thread polls the store.
    pub(super) fn appended(&self) -> watch::Receiver<()> {
        self.0.watching.call_once(|| {
            let shared = Arc::downgrade(&self.0);
            if let Err(error) = thread::Builder::new().name("turnlog-watcher".to_owned()).spawn(move || watch(&shared))
            {
                tracing::error!(%error, "subscribers will not be woken by other processes");
            }
        });
        self.engine().appended().subscribe()
    }
}

fn watch(shared: &Weak<Shared>) {
    if let Some(shared) = shared.upgrade() {
        let appended = shared.engine.appended().clone();
        shared.engine.store().on_append(Box::new(move || appended.send_replace(())));
    }
    let mut seen = None;
    while let Some(shared) = shared.upgrade().filter(|shared| !shared.engine.is_closed()) {
        let engine = &shared.engine;
        if engine.appended().receiver_count() > 0 {
            // A failure wakes the subscribers too, so that they report it instead of waiting for good.
            let head = engine.head().ok();
            if head.is_none() || head != seen {
                engine.appended().send_replace(());
            }
            seen = head;
        }
        drop(shared);
        thread::sleep(POLL_EVERY);
    }
}
