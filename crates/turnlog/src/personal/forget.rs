use futures_util::future::BoxFuture;

use super::rules::Forget;
use crate::{Accepted, Error, PlayerId, Submission, SubmitError, World, revocations::Never};

impl World {
    /// Erases every [`Personal`](crate::Personal) value of `player`, ends their [tokens](World::revoke), and logs that it did.
    ///
    /// Once it has succeeded, no byte of a value is in an SQLite world's files, and this process shows none. Other processes
    /// stop within a tenth of a second. It can be repeated, and must be after an error or a crash.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// let player = "p7".parse()?;
    /// world.forget(&player).actor("support").await?;
    /// assert!(world.personal(&player).await?.is_empty());
    /// # Ok(()) }
    /// ```
    pub fn forget(&self, player: &PlayerId) -> Forgetting {
        Forgetting { world: self.clone(), submission: self.submit(Forget { player: player.clone() }) }
    }
}

/// A player who is about to be forgotten. Await it for the entry that says so.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct Forgetting {
    world: World,
    submission: Submission<Never>,
}

impl Forgetting {
    /// Records who asked, in up to 128 characters.
    pub fn actor(self, actor: impl AsRef<str>) -> Self {
        Self { submission: self.submission.actor(actor), ..self }
    }
}

impl IntoFuture for Forgetting {
    type Output = Result<Accepted, ForgetError>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { world, submission } = self;
        Box::pin(async move {
            let accepted = submission.await.map_err(SubmitError::erase)?;
            world.finish_erasure().await.map_err(ForgetError::Unfinished)?;
            Ok(accepted)
        })
    }
}

impl World {
    async fn finish_erasure(&self) -> Result<(), Error> {
        // The caches learn of it from the tail, which lags if another process wrote just before.
        if self.0.watching.is_completed() {
            self.listen_from_head().await?;
        }
        // It may wait long for a reader, so it takes no other read's turn.
        self.derive("_scrub", |engine| Ok(engine.store().scrub()?)).await
    }
}

/// Why [`World::forget`] must be repeated.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ForgetError {
    /// Its entry was not accepted, so nothing was erased, unless the [outcome is unknown](SubmitError::OutcomeUnknown).
    #[error(transparent)]
    NotAccepted(#[from] SubmitError),
    /// The values are no longer shown and the tokens have ended, but SQLite's files may still hold their bytes, as when a
    /// reader has held the WAL for longer than the [timeout](crate::WorldBuilder::storage_timeout).
    #[error("the erasure is logged but unfinished, so repeat it: {0}")]
    Unfinished(Error),
}
