use std::str::FromStr;

use turnlog_engine::Engine;

use crate::{Error, Invalid, Key, Position, Timestamp, World};

/// The queue of [`World::derive`] for looking up times. No read model can have this name, so none shares that queue.
const TIMELINE: &str = "_timeline";

/// A point in a log's past. As text it is a whole number or a time.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Moment {
    /// Just after this entry.
    Position(Position),
    /// Just after the last entry that is stamped with this time or an earlier one.
    Time(Timestamp),
}

impl Moment {
    /// Blocks.
    pub(crate) fn position(self, engine: &Engine) -> Result<Position, Error> {
        match self {
            Self::Position(position) => Ok(position),
            Self::Time(time) => loop {
                if let Some(position) = engine.step_to_position_at(time)? {
                    return Ok(position);
                }
            },
        }
    }
}

impl World {
    /// The entry that was stored under an idempotency key, if there is one.
    pub async fn position_of_key(&self, key: &Key) -> Result<Option<Position>, Error> {
        let key = key.clone();
        self.read(move |engine| engine.position_of_key(&key)).await
    }

    /// The last entry that is stamped with `time` or an earlier one, or zero if there is none.
    pub async fn position_at(&self, time: Timestamp) -> Result<Position, Error> {
        loop {
            if let Some(position) = self.derive(TIMELINE, move |engine| engine.step_to_position_at(time)).await? {
                return Ok(position);
            }
        }
    }
}

impl From<Position> for Moment {
    fn from(position: Position) -> Self {
        Self::Position(position)
    }
}

impl From<u64> for Moment {
    fn from(position: u64) -> Self {
        Self::Position(position.into())
    }
}

impl From<Timestamp> for Moment {
    fn from(time: Timestamp) -> Self {
        Self::Time(time)
    }
}

impl FromStr for Moment {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        if let Ok(position) = text.parse() {
            return Ok(Self::Position(position));
        }
        match text.parse() {
            Ok(time) => Ok(Self::Time(time)),
            // Only a time has a zone in brackets, so its own error says more.
            Err(invalid) if text.contains('[') => Err(invalid),
            Err(_) => Err(Invalid::new(format!(
                "{text:?} is no position or time: write 17, 2026-01-05 or 2026-01-05T10:00:00Z"
            ))),
        }
    }
}
