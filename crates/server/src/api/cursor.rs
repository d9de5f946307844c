use std::{fmt, str::FromStr};

use turnlog::{Invalid, Position};

/// How far a client has read an event stream. An entry may hold many events, and a connection can break between them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cursor {
    pub(super) position: Position,
    /// How many of that entry's events, counting only those that the stream's filter lets through.
    events: u64,
}

const ALL: u64 = u64::MAX;

impl Cursor {
    pub(super) fn after_entry(position: Position) -> Self {
        Self { position, events: ALL }
    }

    /// The last entry that has been read to its end for certain.
    pub(super) fn last_whole_entry(self) -> Position {
        if self.events == ALL { self.position } else { self.position.previous() }
    }

    /// After one more event, which belongs to the entry at `position`.
    pub(super) fn advanced(self, position: Position) -> Self {
        Self { position, events: if position == self.position { self.events.saturating_add(1) } else { 1 } }
    }
}

impl FromStr for Cursor {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let cursor = match text.split_once('.') {
            None => text.parse().ok().map(Self::after_entry),
            Some((position, events)) => {
                position.parse().ok().zip(events.parse().ok()).map(|(position, events)| Self { position, events })
            }
        };
        cursor.ok_or_else(|| Invalid::new("expected a position such as `8`, or an event's id such as `8.2`"))
    }
}

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.events {
            ALL => write!(f, "{}", self.position),
            events => write!(f, "{}.{events}", self.position),
        }
    }
}
