use std::collections::BTreeMap;

use turnlog_engine::Engine;
use turnlog_runtime::is_identifier;

use crate::{Error, Invalid, Position, Recorded, Subscription, World};

const CONSUMERS: &str = "consumers";

/// A subscription whose position is kept in the world under a name, for side effects such as notifications.
///
/// Each event comes at least once: what was not acknowledged comes again after a restart. So make the effect safe to
/// repeat, for which an event's stream and version make a good key. Two consumers of one name both get every event.
///
/// ```
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// # let world = turnlog::World::in_memory().await?;
/// # world.submit(turnlog::game::Start::new("g1")?).await?;
/// let mut mailer = world.subscribe().durable("mailer").await?;
/// while let Some(event) = mailer.next().await {
///     println!("Dear player: {}", event?.describe());
///     mailer.acknowledge().await?;
/// #   break;
/// }
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Consumer {
    name: String,
    subscription: Subscription,
    saved: Position,
}

impl Subscription {
    /// Resumes where the consumer `name` last acknowledged. A new consumer begins where this subscription does.
    ///
    /// A name has up to 64 of a-z, 0-9 and `_`, and begins with a letter.
    pub async fn durable(self, name: &str) -> Result<Consumer, Error> {
        let start = self.position();
        let saved = self.0.world.update_consumer(name, move |saved| saved.or(Some(start))).await?.unwrap_or(start);
        Ok(Consumer { name: name.to_owned(), subscription: self.after(saved), saved })
    }
}

impl Consumer {
    /// The next event, as [`Subscription::next`] gives it.
    pub async fn next(&mut self) -> Option<Result<Recorded, Error>> {
        self.subscription.next().await
    }

    /// Records on disk that every event handed out so far has been dealt with. An entry counts once all its events have.
    ///
    /// It takes a commit, so a busy consumer calls it after many events instead of after each.
    pub async fn acknowledge(&mut self) -> Result<(), Error> {
        let reached = self.subscription.position();
        if reached > self.saved {
            self.subscription.0.world.update_consumer(&self.name, move |saved| saved.max(Some(reached))).await?;
            self.saved = reached;
        }
        Ok(())
    }
}

impl World {
    /// The name of each durable [`Consumer`], with the last entry that it has acknowledged.
    pub async fn consumers(&self) -> Result<BTreeMap<String, Position>, Error> {
        self.read(Engine::consumers).await
    }

    /// Forgets a durable consumer's position, so that it is new when it next subscribes.
    pub async fn forget_consumer(&self, name: &str) -> Result<(), Error> {
        self.update_consumer(name, |_| None).await.map(drop)
    }

    async fn update_consumer(
        &self,
        name: &str,
        update: impl FnOnce(Option<Position>) -> Option<Position> + Send + 'static,
    ) -> Result<Option<Position>, Error> {
        if !is_identifier(name) || name.len() > 64 {
            let cause = format!("{name:?} is no name for a consumer: use up to 64 of a-z, 0-9 and _, as in `mailer`");
            return Err(Invalid::new(cause).into());
        }
        let name = name.to_owned();
        self.derive(CONSUMERS, move |engine| engine.update_consumer(&name, update)).await
    }
}
