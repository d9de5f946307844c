//! Pages through the log as its reader asks, and listens to the tail once it has reached the head.
//!
//! A reader that stalls holds one page, and no transaction.

use std::{
    fmt,
    task::{Context, Poll, ready},
    time::Duration,
};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use turnlog_core::erased::{handles_in, has_handles};
use turnlog_engine::{Engine, Seen};
use turnlog_runtime::contain;

use super::{
    source::{PAGE, Page, Source},
    tail::{Heard, Listener},
};
use crate::{Error, Head, Mark, Position, World, personal::showing::ValueWait};

const PAUSE_AFTER_FAILURE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum End {
    /// When the world is closed.
    Never,
    /// At the head as the first read finds it.
    Head,
    At(Position),
}

/// Where a reader begins.
#[derive(Debug, Clone, Copy)]
pub(super) struct Start {
    pub(super) after: Mark,
    pub(super) seen: Seen,
}

impl Start {
    pub(super) fn after(mark: impl Into<Mark>) -> Self {
        let mark = mark.into();
        Self { after: mark, seen: Seen::Mark(mark) }
    }
}

/// Where the next page comes from.
enum Supply<S: Source> {
    /// The database, which has not been asked yet.
    Stored,
    /// In a mutex only so that a feed is `Sync`.
    Fetching(Mutex<BoxFuture<'static, Result<Fetched<S>, Error>>>),
    Tail(Listener),
}

enum Fetched<S: Source> {
    /// With the head of the log that it is from.
    Page(Page<S>, Head),
    Listener(Listener),
}

pub(super) struct Feed<S: Source> {
    pub(super) world: World,
    pub(super) source: S,
    /// The entry that each read checks is still in the log, to notice a restore.
    pub(super) seen: Seen,
    /// Where it began, or the last entry whose items it has all handed out.
    pub(super) mark: Mark,
    end: End,
    page: Page<S>,
    supply: Supply<S>,
    values: ValueWait,
}

impl<S: Source> Feed<S> {
    pub(super) fn new(world: &World, source: S, Start { after, seen }: Start, end: End) -> Self {
        let page = Page::empty(after.position());
        Self {
            world: world.clone(),
            source,
            seen,
            mark: after,
            end,
            page,
            supply: Supply::Stored,
            values: ValueWait::default(),
        }
    }

    /// The last entry of which every item has been handed out, also if it had none.
    pub(super) fn position(&self) -> Position {
        self.page.items.front().map_or(self.page.through, |(next, _)| next.position().previous())
    }

    /// Forgets what was read ahead, and begins anew.
    pub(super) fn seek(&mut self, start: Start) {
        *self = Self::new(&self.world, self.source.clone(), start, self.end);
    }

    pub(super) fn poll_next(&mut self, context: &mut Context<'_>) -> Poll<Option<Result<S::Item, Error>>> {
        loop {
            if let Err(error) = ready!(self.poll_values(context)) {
                return Poll::Ready((!self.world.is_closed()).then_some(Err(error)));
            }
            if let Some(item) = self.pop() {
                return Poll::Ready(Some(item));
            }
            if matches!(self.end, End::At(end) if self.page.through >= end) {
                return Poll::Ready(None);
            }
            match &mut self.supply {
                Supply::Stored => self.fetch(self.read()),
                Supply::Tail(listener) => {
                    let heard = ready!(listener.poll_next(context, PAGE));
                    self.hear(heard);
                }
                Supply::Fetching(fetching) => {
                    let fetched = ready!(fetching.get_mut().as_mut().poll(context));
                    match self.receive(fetched) {
                        Ok(()) => {}
                        Err(Error::Closed) if self.end == End::Never => return Poll::Ready(None),
                        Err(error) => return Poll::Ready(Some(Err(error))),
                    }
                }
            }
        }
    }

    /// Puts the personal values into the next item.
    fn poll_values(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Error>> {
        let next = self.page.items.front_mut().and_then(|(_, item)| S::as_event(item.as_mut().ok()?));
        if let Some(event) = next.filter(|event| has_handles(event.data().get())) {
            let values = ready!(self.values.poll(&self.world, handles_in(event.data().get()), context))?;
            *event = self.world.engine().registry().show_event(event.clone(), &values);
        }
        Poll::Ready(Ok(()))
    }

    fn pop(&mut self) -> Option<Result<S::Item, Error>> {
        let (mark, item) = self.page.items.pop_front()?;
        match self.page.items.front() {
            Some((next, _)) if *next == mark => {}
            Some(_) => self.mark = mark,
            // Frees the empty page's buffer, since thousands of readers may be waiting at a time.
            None => (self.mark, self.page) = (mark, Page::empty(self.page.through)),
        }
        Some(item)
    }

    fn hear(&mut self, heard: Option<Heard>) {
        let Some(Heard { entries, through, head }) = heard else {
            self.supply = Supply::Stored;
            return;
        };
        let (after, registry) = (self.page.through, self.world.engine().registry());
        let mut page = Page::empty(through.max(after));
        let new = entries.iter().filter(|shared| shared.entry().position > after);
        match contain(|| new.for_each(|shared| self.source.pick(shared, registry, &mut page.items))) {
            Ok(()) => (self.page, self.seen) = (page, Seen::Head(head)),
            // A game's own code has panicked. Reading the entry from the database panics again, and that path reports
            // it.
            Err(_) => self.supply = Supply::Stored,
        }
    }

    fn receive(&mut self, fetched: Result<Fetched<S>, Error>) -> Result<(), Error> {
        self.supply = Supply::Stored;
        match fetched {
            Ok(Fetched::Page(page, head)) => return self.turn_to(page, head),
            Ok(Fetched::Listener(mut listener)) => {
                if let Some(stream) = self.source.stream() {
                    listener.only([stream.clone()]);
                }
                self.supply = Supply::Tail(listener);
            }
            Err(Error::Closed) if self.end == End::Never => return Err(Error::Closed),
            Err(error) if self.end == End::Never => {
                let read = self.read();
                self.fetch(async {
                    tokio::time::sleep(PAUSE_AFTER_FAILURE).await;
                    read.await
                });
                return Err(error);
            }
            Err(error) => {
                self.end = End::At(Position::ZERO);
                return Err(error);
            }
        }
        Ok(())
    }

    fn turn_to(&mut self, page: Page<S>, head: Head) -> Result<(), Error> {
        let is_first = matches!(self.seen, Seen::Mark(_));
        (self.page, self.seen) = (page, Seen::Head(head));
        if self.end == End::Head {
            self.end = End::At(head.position());
        }
        if self.end != End::Never || self.page.through < head.position() {
            return Ok(());
        }
        let (world, read) = (self.world.clone(), self.read());
        self.fetch(async move {
            match world.listen(head).await? {
                Some(listener) => Ok(Fetched::Listener(listener)),
                None => read.await,
            }
        });
        // A start past the head most likely dates from before a restore. Waiting for it in silence would skip entries.
        if is_first && self.page.through > head.position() {
            return Err(Error::past_head(self.page.through, head.position()));
        }
        Ok(())
    }

    fn fetch(&mut self, fetch: impl Future<Output = Result<Fetched<S>, Error>> + Send + 'static) {
        self.supply = Supply::Fetching(Mutex::new(Box::pin(fetch)));
    }

    fn read(&self) -> impl Future<Output = Result<Fetched<S>, Error>> + Send + use<S> {
        let (world, source) = (self.world.clone(), self.source.clone());
        let (seen, after, end) = (self.seen, self.page.through, self.end);
        let read = move |engine: &Engine| {
            engine.read_on(seen, |log, head| {
                let until = if let End::At(end) = end { end } else { head.position() };
                if until <= after {
                    return Ok(Fetched::Page(Page::empty(after), head));
                }
                Ok(Fetched::Page(source.read(log, engine.registry(), after, until)?, head))
            })
        };
        async move { world.read(read).await }
    }
}

impl<S: Source> fmt::Debug for Feed<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "after {}", self.position())
    }
}
