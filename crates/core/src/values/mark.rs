use std::{fmt, str::FromStr};

use crate::{Invalid, Position, Timestamp};

/// A reader's place in a log: an entry's position and time, written `8@2026-01-05T10:00:00.000000Z`.
///
/// After a restore or a failover a log can go on with other entries at the positions that it lost. The time tells them
/// from those that were read. Unlike a [`Head`](crate::Head), a mark says nothing of what any entry holds, so players
/// may be given one. A position alone is a mark too, which cannot tell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Mark {
    position: Position,
    time: Option<Timestamp>,
}

impl Mark {
    /// The mark of the entry at `position` that is stamped with `time`.
    pub const fn new(position: Position, time: Timestamp) -> Self {
        Self { position, time: Some(time) }
    }

    /// The entry's position.
    pub const fn position(&self) -> Position {
        self.position
    }

    /// The entry's time, if that is known.
    pub const fn time(&self) -> Option<Timestamp> {
        self.time
    }
}

impl From<Position> for Mark {
    fn from(position: Position) -> Self {
        Self { position, time: None }
    }
}

impl FromStr for Mark {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        match text.split_once('@') {
            Some((position, time)) => Ok(Self::new(position.parse()?, time.parse()?)),
            None => text.parse::<Position>().map(Self::from),
        }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.time {
            Some(time) => write!(f, "{}@{time}", self.position),
            None => write!(f, "{}", self.position),
        }
    }
}

json_as_text!(Mark, "a mark, as in 8@2026-01-05T10:00:00.000000Z", { "type": "string" });
