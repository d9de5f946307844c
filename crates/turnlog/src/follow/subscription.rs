use std::{
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll},
};

use futures_util::Stream;
use turnlog_engine::Seen;

use super::{
    events::Events,
    feed::{End, Feed, Start},
};
use crate::{Aggregate, Error, Mark, Position, Recorded, StreamId, Viewer, World};

impl World {
    /// Every event from the start: first what is stored, then what any process appends, once each and in order.
    ///
    /// ```
    /// use turnlog::game::{Game, GameEvent, Start};
    ///
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// let mut events = world.subscribe().only::<Game>().after(world.head().await?.position());
    /// world.submit(Start::new("g1")?).await?;
    ///
    /// while let Some(event) = events.next().await {
    ///     if let Some(GameEvent::Started { game, .. }) = event?.of::<Game>() {
    ///         println!("{game} has begun");
    /// #       break;
    ///     }
    /// }
    /// # Ok(()) }
    /// ```
    pub fn subscribe(&self) -> Subscription {
        Subscription(Feed::new(self, Events::default(), Start::after(Position::ZERO), End::Never))
    }

    /// Makes sure that the log still has the entry of `mark`, and gives that entry's mark with its time.
    ///
    /// It fails as [`Error::Rewound`] if not, or as [`Error::PastHead`] for a position alone that the log has not reached.
    pub async fn confirm(&self, mark: impl Into<Mark>) -> Result<Mark, Error> {
        let mark = mark.into();
        self.read(move |engine| engine.confirm(mark)).await
    }
}

/// A world's events as a [`Stream`], which ends when the world is closed.
///
/// An error does not end it. After a failure of the database it goes on where it was, and an event that cannot be read
/// is an [`Error::Unreadable`] in its place. A subscriber that falls behind loses nothing and holds up nobody.
///
/// If the log goes back, as in a restore, it gives [`Error::Rewound`] once a second and no more events, until it is told
/// where to go on with [`Subscription::after`]. To find that out across a restart, keep its [mark](Subscription::mark).
#[derive(Debug)]
#[must_use = "it does nothing until it is polled"]
pub struct Subscription(pub(super) Feed<Events>);

impl Subscription {
    /// Begins with the entry after `position`. If the log ends before that, it gives [`Error::PastHead`] once, and waits.
    pub fn after(self, position: impl Into<Position>) -> Self {
        self.resume(position.into().into())
    }

    /// Begins with the entry after that of `mark`, provided that the log still has that very entry.
    pub fn resume(mut self, mark: Mark) -> Self {
        self.0.seek(Start::after(mark));
        self
    }

    /// Like [`Subscription::resume`], but begins with the entry of `mark` itself, of which only some events were read.
    pub fn resume_at(mut self, mark: Mark) -> Self {
        self.0.seek(Start { after: mark.position().previous().into(), seen: Seen::Mark(mark) });
        self
    }

    /// Only the events of this stream.
    pub fn stream(self, stream: impl Into<StreamId>) -> Self {
        self.with(|events| events.stream = Some(stream.into()))
    }

    /// Only the events of aggregates of type `A`. Call it again to take several types.
    pub fn only<A: Aggregate>(self) -> Self {
        self.with(|events| events.kinds.push(A::KIND))
    }

    /// With the secrets that `viewer` may see. By default there are none.
    pub fn seen_by(self, viewer: Viewer) -> Self {
        self.with(|events| events.viewer = viewer)
    }

    fn with(mut self, change: impl FnOnce(&mut Events)) -> Self {
        change(&mut self.0.source);
        let (mark, position) = (self.mark(), self.position());
        let after = if mark.position() == position { mark } else { position.into() };
        self.0.seek(Start { after, seen: self.0.seen });
        self
    }

    /// The last entry of which every event has been handed out. A subscription [after](Self::after) it misses nothing.
    pub fn position(&self) -> Position {
        self.0.position()
    }

    /// Where to [resume](Self::resume) after a restart: the last entry whose events it has all handed out, or where it began.
    pub fn mark(&self) -> Mark {
        self.0.mark
    }

    /// The next event, once there is one. No event is lost if this future is dropped.
    pub async fn next(&mut self) -> Option<Result<Recorded, Error>> {
        poll_fn(|context| self.0.poll_next(context)).await
    }
}

impl Stream for Subscription {
    type Item = Result<Recorded, Error>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.get_mut().0.poll_next(context)
    }
}
