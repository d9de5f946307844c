use std::{
    future::poll_fn,
    pin::Pin,
    task::{Context, Poll},
};

use futures_util::Stream;
use turnlog_engine::Seen;
use turnlog_runtime::{
    Registry,
    store::{EntryFilter, Log, Stored},
};

use super::{
    entry::LogEntry,
    feed::{End, Feed, Start},
    source::{Items, PAGE, Page, Source},
    tail::SharedEntry,
};
use crate::{Actor, Error, Head, Mark, Position, StreamId, Timestamp, World};

impl World {
    /// The raw log, with its secrets. It needs no rules, and gives damaged entries as they stand.
    ///
    /// ```
    /// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
    /// # let world = turnlog::World::in_memory().await?;
    /// world.submit(turnlog::game::Start::new("g1")?).actor("lobby").await?;
    ///
    /// let entries = world.log().actor("lobby".parse()?).first(10).await?;
    /// assert_eq!(entries[0].command_type(), "game.start");
    /// # Ok(()) }
    /// ```
    pub fn log(&self) -> LogSearch {
        LogSearch { world: self.clone(), filter: EntryFilter::default(), after: Mark::default() }
    }

    /// The head that the log had at `position`. It fails as [`Error::PastHead`] if the log does not reach that far.
    ///
    /// Only the first call for a position reads the database, until the log goes back, which is noticed within a tenth
    /// of a second. So a server can afford to check at each request that a match is still the one that began there.
    pub async fn head_at(&self, position: impl Into<Position>) -> Result<Head, Error> {
        let position = position.into();
        let read = async {
            match self.entry(position).await? {
                Some(entry) => Ok(entry.0.head()),
                None if position == Position::ZERO => Ok(Head::default()),
                None => Err(Error::past_head(position, self.head().await?.position())),
            }
        };
        self.0.earlier_heads.get_or_read(self, (position, None), read).await
    }

    /// The one entry at `position`, with its secrets, if the log reaches that far.
    pub async fn entry(&self, position: impl Into<Position>) -> Result<Option<LogEntry>, Error> {
        let position = position.into();
        let read = move |log: &dyn Log, head: Head| {
            log.entries(
                &EntryFilter::default(),
                position.previous().min(head.position()),
                position.min(head.position()),
                1,
            )
        };
        let mut page = self.read(move |engine| engine.read_on(Seen::Mark(Mark::default()), read)).await?;
        Ok(page.entries.pop().map(LogEntry))
    }
}

/// Which entries of the log to read. An entry must meet every condition.
#[derive(Debug, Clone)]
#[must_use = "it does nothing until it is read or followed"]
pub struct LogSearch {
    world: World,
    filter: EntryFilter,
    after: Mark,
}

impl LogSearch {
    /// Only entries after `position`.
    pub fn after(self, position: impl Into<Position>) -> Self {
        self.resume(position.into().into())
    }

    /// Only entries after that of `mark`. Reading fails as [`Error::Rewound`] unless the log still has that very entry.
    pub fn resume(self, mark: Mark) -> Self {
        Self { after: mark, ..self }
    }

    /// Only entries with an event of this stream.
    pub fn stream(mut self, stream: impl Into<StreamId>) -> Self {
        self.filter.stream = Some(stream.into());
        self
    }

    /// Only entries whose command, or one of whose events, has this type.
    pub fn of_type(mut self, name: &str) -> Self {
        // No type holds a control character, and PostgreSQL refuses to compare with one of them.
        self.filter.of_type = Some(name.trim().to_ascii_lowercase().replace(char::is_control, "?"));
        self
    }

    /// Only entries that this actor asked for.
    pub fn actor(mut self, actor: Actor) -> Self {
        self.filter.actor = Some(actor);
        self
    }

    /// Only entries that are stamped with this time or a later one.
    pub fn since(mut self, time: Timestamp) -> Self {
        self.filter.since = Some(time);
        self
    }

    /// Only entries that are stamped with this time or an earlier one.
    pub fn until(mut self, time: Timestamp) -> Self {
        self.filter.until = Some(time);
        self
    }

    /// The first entries that are stored now, and at most `limit`.
    pub async fn first(self, limit: usize) -> Result<Vec<LogEntry>, Error> {
        let (mut entries, mut found) = (self.read(), Vec::new());
        while found.len() < limit
            && let Some(entry) = entries.next().await
        {
            found.push(entry?);
        }
        Ok(found)
    }

    /// All that are stored now, a page at a time. An error ends them.
    pub fn read(self) -> Entries {
        Entries(Feed::new(&self.world, self.filter, Start::after(self.after), End::Head))
    }

    /// All that are stored, and then those that any process appends, in the manner of a [`Subscription`](crate::Subscription).
    pub fn follow(self) -> Entries {
        Entries(Feed::new(&self.world, self.filter, Start::after(self.after), End::Never))
    }
}

/// Entries of the raw log as a [`Stream`], once each and in order.
#[derive(Debug)]
#[must_use = "it does nothing until it is polled"]
pub struct Entries(Feed<EntryFilter>);

impl Entries {
    /// The next entry. None is lost if this future is dropped.
    pub async fn next(&mut self) -> Option<Result<LogEntry, Error>> {
        poll_fn(|context| self.0.poll_next(context)).await
    }
}

impl Stream for Entries {
    type Item = Result<LogEntry, Error>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        self.get_mut().0.poll_next(context)
    }
}

impl Source for EntryFilter {
    type Item = LogEntry;

    fn stream(&self) -> Option<&StreamId> {
        self.stream.as_ref()
    }

    fn read(&self, log: &dyn Log, _: &Registry, after: Position, until: Position) -> Stored<Page<Self>> {
        let page = log.entries(self, after, until, PAGE)?;
        let items = page.entries.into_iter().map(|entry| (entry.mark(), Ok(LogEntry(entry)))).collect();
        Ok(Page { items, through: page.through })
    }

    fn pick(&self, shared: &SharedEntry, _: &Registry, items: &mut Items<Self>) {
        let entry = shared.entry();
        if self.passes(entry) {
            items.push_back((entry.mark(), Ok(LogEntry(entry.clone()))));
        }
    }
}
