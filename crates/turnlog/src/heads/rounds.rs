//! The task that hands one keeper the log's head whenever that has moved.

use std::{io, time::Duration};

use tokio::{
    sync::oneshot,
    time::{Instant, timeout},
};

use super::keeper::Contained;
use crate::{Error, Head, KeptHead, StorageErrorKind, Task, World};

const LOOK_EVERY: Duration = Duration::from_millis(500);

pub(super) type Report = Box<dyn Fn(&Error) + Send + Sync>;

pub(super) struct Rounds {
    world: World,
    keeper: Contained,
    report: Report,
    /// The keeper has it.
    kept: Option<Head>,
    /// The check of the seals goes on from here.
    checked: Option<KeptHead>,
    last_failure: Option<String>,
}

impl Rounds {
    /// When it returns, nothing is written to a log that lacks the keeper's latest head.
    pub(super) async fn begin(world: World, mut keeper: Contained, report: Report) -> Result<Self, Error> {
        let checked = keeper.latest().await.map_err(|cause| failure("the kept heads cannot be read", &cause))?;
        let kept = checked.as_ref().map(KeptHead::head);
        let mut rounds = Self { world, keeper, report, kept, checked, last_failure: None };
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
                    // A check that fails reads the same entries again each time, and must leave most of the time to others.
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
                // Keeping none would let one forged row pave the way for cutting off all that follows it.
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
        unsealed.map_or(Ok(true), Err)
    }

    /// A cause that lasts is traced once.
    fn tell(&mut self, error: &Error) {
        if self.last_failure.replace(error.to_string()) != self.last_failure {
            tracing::error!(%error, "a head could not be signed or kept");
        }
        (self.report)(error);
    }
}

fn failure(what: &str, cause: &str) -> Error {
    io::Error::other(format!("{what}: {cause}")).into()
}
