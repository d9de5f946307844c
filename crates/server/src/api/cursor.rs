//! How far a client has read: event ids, and the check of a page's cursor.

use std::{fmt, str::FromStr};

use turnlog::{Invalid, Mark, Position, Timestamp};

use crate::http::{Call, Parameter, Problem};

pub(super) const SEEN: Parameter = Parameter::text(
    "seen",
    "The last item that was read, as `POSITION@TIME`. The answer is 404 if the log has since gone back and lost it.",
);

/// Fails if the log has lost the entry that `seen` names. Call it after the page is read, so that a restore between the
/// check and the read cannot go unnoticed.
pub(super) async fn ensure_seen(call: &Call) -> Result<(), Problem> {
    match call.parameter::<Mark>(SEEN.name)? {
        Some(mark) => ensure_in_log(call, mark).await.map(drop),
        None => Ok(()),
    }
}

/// Gives the mark with its time.
pub(super) async fn ensure_in_log(call: &Call, mark: Mark) -> Result<Mark, Problem> {
    match call.app.world.confirm(mark).await {
        Ok(mark) => Ok(mark),
        Err(turnlog::Error::PastHead { position, .. }) => {
            Err(Problem::not_found(format!("there is no position {position}: the log ends before it")))
        }
        Err(error) => Err(error.into()),
    }
}

/// An event's id. An entry may hold many events, and a connection can break between them.
///
/// It is written `POSITION.EVENTS.MICROSECONDS`, and may lack the entry's time, or the count too.
#[derive(Debug, Clone, Copy)]
pub(super) struct EventId {
    pub(super) entry: Mark,
    /// How many of that entry's events, counting only those that the stream's filter lets through.
    events: u64,
}

const ALL: u64 = u64::MAX;

impl EventId {
    pub(super) fn after_entry(entry: impl Into<Mark>) -> Self {
        Self { entry: entry.into(), events: ALL }
    }

    /// Whether its entry has been read to the end for certain.
    pub(super) fn is_whole(self) -> bool {
        self.events == ALL
    }

    pub(super) fn is_past(self, other: Self) -> bool {
        (self.entry.position(), self.events) > (other.entry.position(), other.events)
    }

    /// After one more event, which belongs to `entry`.
    pub(super) fn advanced(self, entry: Mark) -> Self {
        Self { entry, events: if entry == self.entry { self.events.saturating_add(1) } else { 1 } }
    }

    fn parse(text: &str) -> Option<Self> {
        // Events count from 1, so `8.0` is no event's id. It is the position, as some languages print it.
        if let Ok(position) = text.parse::<Position>() {
            return Some(Self { entry: position.into(), events: ALL });
        }
        let mut parts = text.splitn(3, '.');
        let position: Position = parts.next()?.parse().ok()?;
        let events = match parts.next() {
            None | Some("all") => ALL,
            Some(count) => count.parse().ok().filter(|&count| count > 0)?,
        };
        let entry = match parts.next() {
            None => position.into(),
            Some(time) => Mark::new(position, Timestamp::from_unix_micros(time.parse().ok()?)),
        };
        Some(Self { entry, events })
    }
}

impl FromStr for EventId {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        Self::parse(text).ok_or_else(|| Invalid::new("expected a position such as `8`, or an event's id such as `8.2`"))
    }
}

impl fmt::Display for EventId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let position = self.entry.position();
        match (self.events, self.entry.time().map(Timestamp::unix_micros)) {
            (ALL, None) => write!(f, "{position}"),
            (ALL, Some(time)) => write!(f, "{position}.all.{time}"),
            (events, None) => write!(f, "{position}.{events}"),
            (events, Some(time)) => write!(f, "{position}.{events}.{time}"),
        }
    }
}
