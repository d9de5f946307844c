use std::{
    collections::VecDeque,
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll},
};

use futures_util::Stream;
use turnlog_engine::Engine;
use turnlog_runtime::{LoggedEvent, Registry, Wanted, store::EntryFilter};

use super::feed::{End, Feed, PAGE, Page, Source};
use crate::{Aggregate, Error, Position, Recorded, StreamId, Viewer, World};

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
        Subscription(Feed::new(self, Events::default(), Position::ZERO, End::Never))
    }
}

/// A world's events as a [`Stream`], which ends when the world is closed.
///
/// An error does not end it. After a failure of the database it goes on where it was, and an event that cannot be read
/// is an [`Error::Unreadable`] in its place. A subscriber that falls behind loses nothing and holds up nobody.
#[derive(Debug)]
#[must_use = "it does nothing until it is polled"]
pub struct Subscription(pub(super) Feed<Events>);

impl Subscription {
    /// Begins with the entry after `position`.
    pub fn after(mut self, position: impl Into<Position>) -> Self {
        self.0.seek(position.into());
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
        let position = self.position();
        self.after(position)
    }

    /// The last entry of which every event has been handed out. A subscription [after](Self::after) it misses nothing.
    pub fn position(&self) -> Position {
        self.0.position()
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

#[derive(Clone, Default)]
pub(super) struct Events {
    stream: Option<StreamId>,
    kinds: Vec<&'static str>,
    viewer: Viewer,
}

impl Events {
    fn items<'a>(
        &self,
        registry: &Registry,
        events: impl Iterator<Item = LoggedEvent<'a>>,
    ) -> VecDeque<(Position, Result<Recorded, Error>)> {
        events
            .filter(|logged| self.stream.as_ref().is_none_or(|stream| *stream == logged.event.stream))
            .filter(|logged| self.kinds.is_empty() || self.kinds.contains(&logged.event.stream.kind()))
            .map(|logged| (logged.position, registry.read_event(&logged, &self.viewer).map_err(Error::from)))
            .collect()
    }
}

impl Source for Events {
    type Item = Recorded;

    fn read(&self, engine: &Engine, after: Position, until: Position) -> Result<Page<Self>, Error> {
        let registry = engine.registry();
        // The stream's index leaps over a long stretch of log, but is read from the stream's start each time.
        if self.stream.is_some() && until.since(after) > PAGE {
            let filter = EntryFilter { stream: self.stream.clone(), ..EntryFilter::default() };
            let page = engine.entries(&filter, after, until, PAGE)?;
            let events = page.entries.iter().flat_map(|entry| entry.logged_events());
            return Ok(Page { items: self.items(registry, events), through: page.through });
        }
        let wanted = Wanted { everything: self.kinds.is_empty(), kinds: self.kinds.clone(), types: Vec::new() };
        let page = engine.events(&wanted, after, until, PAGE)?;
        Ok(Page { items: self.items(registry, page.events.iter().map(|event| event.logged())), through: page.through })
    }
}
