//! Pages through the log as its reader asks. A reader that stalls holds one page, and no transaction.

use std::{
    collections::VecDeque,
    fmt,
    task::{Context, Poll, ready},
    time::Duration,
};

use futures_util::future::BoxFuture;
use turnlog_engine::Engine;

use crate::{Error, Position, World};

/// The most entries in a page.
pub(super) const PAGE: u64 = 256;

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

/// Makes items of a stretch of the log.
pub(super) trait Source: Clone + Send + 'static {
    type Item: Send;

    /// The next items in `after + 1 ..= until`.
    fn read(&self, engine: &Engine, after: Position, until: Position) -> Result<Page<Self>, Error>;
}

pub(super) struct Page<S: Source> {
    pub(super) items: VecDeque<(Position, Result<S::Item, Error>)>,
    /// Nothing up to here was left out.
    pub(super) through: Position,
}

#[derive(Clone, Copy)]
pub(super) enum End {
    /// When the world is closed.
    Never,
    /// At the head as the first read finds it.
    Head,
    At(Position),
}

/// A page, with the position that it could have gone to.
type Fetched<S> = Result<(Page<S>, Position), Error>;

pub(super) struct Feed<S: Source> {
    pub(super) world: World,
    pub(super) source: S,
    end: End,
    page: Page<S>,
    /// In a mutex only so that a feed is `Sync`.
    fetching: Option<parking_lot::Mutex<BoxFuture<'static, Fetched<S>>>>,
    has_failed: bool,
}

impl<S: Source> Feed<S> {
    pub(super) fn new(world: &World, source: S, after: Position, end: End) -> Self {
        let page = Page { items: VecDeque::new(), through: after };
        Self { world: world.clone(), source, end, page, fetching: None, has_failed: false }
    }

    /// The last entry of which every item has been handed out.
    pub(super) fn position(&self) -> Position {
        self.page.items.front().map_or(self.page.through, |(next, _)| next.previous())
    }

    /// Forgets what was read ahead, and goes on after `position`.
    pub(super) fn seek(&mut self, position: Position) {
        *self = Self::new(&self.world, self.source.clone(), position, self.end);
    }

    pub(super) fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<S::Item, Error>>> {
        loop {
            if let Some((_, item)) = self.page.items.pop_front() {
                return Poll::Ready(Some(item));
            }
            if matches!(self.end, End::At(end) if self.page.through >= end) {
                return Poll::Ready(None);
            }
            let fetching = match self.fetching.take() {
                Some(begun) => self.fetching.insert(begun),
                None => self.fetching.insert(self.fetch().into()),
            };
            let fetched = ready!(fetching.get_mut().as_mut().poll(context));
            (self.fetching, self.has_failed) = (None, fetched.is_err());
            match (fetched, self.end) {
                (Ok((page, _)), End::Never) => self.page = page,
                (Ok((page, until)), _) => (self.page, self.end) = (page, End::At(until)),
                (Err(Error::Closed), End::Never) => return Poll::Ready(None),
                (Err(error), End::Never) => return Poll::Ready(Some(Err(error))),
                (Err(error), _) => {
                    self.end = End::At(Position::ZERO);
                    return Poll::Ready(Some(Err(error)));
                }
            }
        }
    }

    fn fetch(&self) -> BoxFuture<'static, Fetched<S>> {
        let (world, source, after, end) = (self.world.clone(), self.source.clone(), self.page.through, self.end);
        let has_failed = self.has_failed;
        Box::pin(async move {
            if has_failed {
                tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
            }
            let mut appended = matches!(end, End::Never).then(|| world.appended());
            loop {
                let (page, until) = read(&world, source.clone(), after, end).await?;
                match &mut appended {
                    Some(appended) if until <= after => appended.changed().await.map_err(|_| Error::Closed)?,
                    _ => return Ok((page, until)),
                }
            }
        })
    }
}

async fn read<S: Source>(world: &World, source: S, after: Position, end: End) -> Fetched<S> {
    let read = move |engine: &Engine| {
        let until = if let End::At(end) = end { end } else { engine.head()?.position() };
        if until <= after {
            return Ok((Page { items: VecDeque::new(), through: after }, until));
        }
        Ok((source.read(engine, after, until)?, until))
    };
    world.read(read).await
}

impl<S: Source> fmt::Debug for Feed<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "after {}", self.position())
    }
}
