use std::collections::BTreeMap;

use turnlog_engine::Engine;
use turnlog_runtime::is_identifier;

use crate::{Error, Invalid, Mark, Position, Recorded, Subscription, World};

const CONSUMERS: &str = "_consumers";

/// A subscription whose position is kept in the world under a name, for side effects such as notifications.
///
/// Each event comes at least once: what was not acknowledged comes again after a restart. So make the effect safe to
/// repeat, for which an event's stream and version make a good key. Two consumers of one name both get every event.
///
/// If the log goes back, [`Consumer::next`] and [`Consumer::acknowledge`] fail as [`Error::Rewound`]. Subscribe anew to
/// go on from the position that the restored world holds.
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
    ///
    /// It fails as [`Error::Rewound`] if the log has lost the entry that the consumer last acknowledged, or that of a
    /// mark which this subscription was to [resume](Self::resume) from. [`World::forget_consumer`] makes it new.
    pub async fn durable(self, name: &str) -> Result<Consumer, Error> {
        let (world, start, seen) = (&self.0.world, self.position(), self.0.seen);
        let saved = world.with_consumer(name, move |engine, name| engine.start_consumer(name, start, seen)).await?;
        Ok(Consumer { name: name.to_owned(), subscription: self.resume(saved), saved: saved.position() })
    }
}

impl Consumer {
    /// The next event, as [`Subscription::next`] gives it.
    pub async fn next(&mut self) -> Option<Result<Recorded, Error>> {
        self.subscription.next().await
    }

    /// As [`Subscription::mark`]. A restore takes the world's own record of a consumer back too, so keep this beside the
    /// effects if you must learn after a restart that some were for entries that are lost.
    pub fn mark(&self) -> Mark {
        self.subscription.mark()
    }

    /// Records on disk that every event handed out so far has been dealt with. An entry counts once all its events have.
    ///
    /// It takes a commit, so a busy consumer calls it after many events instead of after each.
    pub async fn acknowledge(&mut self) -> Result<(), Error> {
        let reached = self.subscription.position();
        if reached > self.saved {
            let (world, seen) = (&self.subscription.0.world, self.subscription.0.seen);
            world.with_consumer(&self.name, move |engine, name| engine.advance_consumer(name, reached, seen)).await?;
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
        self.with_consumer(name, Engine::forget_consumer).await
    }

    async fn with_consumer<T: Send + 'static>(
        &self,
        name: &str,
        work: impl FnOnce(&Engine, &str) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        if !is_identifier(name) || name.len() > 64 {
            let cause = format!("{name:?} is no name for a consumer: use up to 64 of a-z, 0-9 and _, as in `mailer`");
            return Err(Invalid::new(cause).into());
        }
        let name = name.to_owned();
        self.derive(CONSUMERS, move |engine| work(engine, &name)).await
    }
}
