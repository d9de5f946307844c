//! The task that hands one keeper the log's head whenever that has moved.

use std::{io, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tokio::{
    sync::oneshot,
    time::{Instant, timeout},
};

use super::keeper::Contained;
use crate::{Error, Head, KeptHead, Position, StorageErrorKind, Task, World};

const LOOK_EVERY: Duration = Duration::from_millis(500);

pub(super) type Report = Box<dyn Fn(&Error) + Send + Sync>;

pub(super) struct Rounds {
    world: World,
    keeper: Contained,
    report: Report,
    /// The last head that the keeper has stored.
    kept: Option<Head>,
    /// The last head up to which the seals were checked. The next check begins there.
    checked: Option<KeptHead>,
    last_failure: Option<String>,
    /// The position of `kept`, as the world's vitals read it.
    tallied: Arc<Mutex<Position>>,
}

impl Rounds {
    /// When it returns, nothing is written to a log that lacks the keeper's latest head.
    pub(super) async fn begin(world: World, mut keeper: Contained, report: Report) -> Result<Self, Error> {
        let checked = keeper.latest().await.map_err(|cause| failure("the kept heads cannot be read", &cause))?;
        let kept = checked.as_ref().map(KeptHead::head);
        let tallied = world.0.keepers.enrol(kept.unwrap_or_default().position());
        let mut rounds = Self { world, keeper, report, kept, checked, last_failure: None, tallied };
        if let Some(kept) = kept {
            match rounds.world.read(move |engine| engine.hold_to(kept)).await {
                Err(Error::Storage(cause)) if cause.kind() == StorageErrorKind::HeadLost => rounds.tell(&cause.into()),
                held => held?,
            }
        }
        Ok(rounds)
    }

    /// Makes one last round after `stop`.
    pub(super) async fn run(mut self, every: Duration, mut stop: oneshot::Receiver<()>) {
        let mut is_last = false;
        loop {
            let start = Instant::now();
            let pause = match self.keep_if_moved().await {
                Ok(has_moved) => {
                    self.last_failure = None;
                    if has_moved { every } else { every.min(LOOK_EVERY) }
                }
                Err(_) if self.world.is_closed() => return,
                Err(error) => {
                    self.tell(&error);
                    // A failing check of the seals reads the same entries again each round, so it gets a tenth of the
                    // time at most.
                    if matches!(error, Error::NotSealed { .. }) { every.max(start.elapsed() * 9) } else { every }
                }
            };
            if is_last {
                return;
            }
            is_last = timeout(pause, &mut stop).await.is_ok();
        }
    }

    async fn keep_if_moved(&mut self) -> Result<bool, Error> {
        let head = self.world.head().await?;
        if head == self.kept.unwrap_or_default() {
            return Ok(false);
        }
        let (checked, has_key) = (self.checked.clone(), self.world.public_key().is_some());
        let next = Task::on(&self.world, move |engine, observer| {
            let signed = if has_key { engine.sign_head(checked.as_ref(), observer) } else { Ok(head.into()) };
            let (next, unsealed) = match signed {
                Ok(next) => (next, None),
                // Keep the head unsigned. If none were kept, one forged row would stop the keeping of heads, and all
                // later entries could be cut off unnoticed.
                Err(error @ Error::NotSealed { .. }) => (KeptHead::from(head), Some(error)),
                Err(error) => return Err(error),
            };
            engine.hold_to(next.head())?;
            Ok((next, unsealed))
        });
        let (next, unsealed) = next.await?;
        if unsealed.is_none() {
            self.checked = Some(next.clone());
        }
        let head = next.head();
        self.keeper.keep(next).await.map_err(|cause| failure("the keeper of heads failed", &cause))?;
        self.kept = Some(head);
        *self.tallied.lock() = head.position();
        match unsealed {
            Some(error) => Err(error),
            None => Ok(true),
        }
    }

    /// Reports every failure to the callback, but traces it only if it differs from the last one.
    fn tell(&mut self, error: &Error) {
        let cause = error.to_string();
        if self.last_failure.as_ref() != Some(&cause) {
            self.last_failure = Some(cause);
            tracing::error!(%error, "a head could not be signed or kept");
        }
        self.world.0.keepers.count_failure();
        (self.report)(error);
    }
}

fn failure(what: &str, cause: &str) -> Error {
    io::Error::other(format!("{what}: {cause}")).into()
}
