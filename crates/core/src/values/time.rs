use std::{
    fmt,
    str::FromStr,
    time::{Duration, SystemTime},
};

use jiff::{civil, fmt::temporal::DateTimePrinter, tz::TimeZone};

use crate::Invalid;

/// 9999-12-30T00:00:00Z. Within the range every timestamp has the same width, so its text sorts in time order.
const LAST_MICROSECOND: i64 = 253_402_128_000_000_000;

/// A moment in UTC to the microsecond, from 1970 to 9999, written `2026-01-05T10:00:00.000000Z`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Timestamp(i64);

impl Timestamp {
    /// The moment this many microseconds after 1970 began, held within the range.
    pub fn from_unix_micros(microseconds: i64) -> Self {
        Self(microseconds.clamp(0, LAST_MICROSECOND))
    }

    /// The microseconds since 1970 began.
    pub const fn unix_micros(self) -> i64 {
        self.0
    }

    /// The moment `duration` later, held within the range.
    #[must_use]
    pub fn plus(self, duration: Duration) -> Self {
        Self::from_unix_micros(self.0.saturating_add(duration.as_micros().try_into().unwrap_or(i64::MAX)))
    }

    /// The moment `duration` earlier, held within the range.
    #[must_use]
    pub fn minus(self, duration: Duration) -> Self {
        Self::from_unix_micros(self.0.saturating_sub(duration.as_micros().try_into().unwrap_or(i64::MAX)))
    }

    /// How long after `earlier` this is, or zero if it is not.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0).try_into().unwrap_or(0))
    }
}

impl From<SystemTime> for Timestamp {
    fn from(time: SystemTime) -> Self {
        Self(0).plus(time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default())
    }
}

impl From<Timestamp> for SystemTime {
    fn from(time: Timestamp) -> Self {
        Self::UNIX_EPOCH + time.since(Timestamp(0))
    }
}

/// Reads RFC 3339. A time without an offset is UTC, and a date alone is its midnight in UTC.
impl FromStr for Timestamp {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let trimmed = text.trim();
        trimmed
            .parse::<jiff::Timestamp>()
            .or_else(|_| {
                Ok::<_, jiff::Error>(trimmed.parse::<civil::DateTime>()?.to_zoned_datetime(TimeZone::UTC)?.timestamp())
            })
            .map(|time| Self::from_unix_micros(time.as_microsecond()))
            .map_err(|_| Invalid::new(format!("{text:?} is no time: write 2026-01-05 or 2026-01-05T10:00:00Z")))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = jiff::Timestamp::from_microsecond(self.0).map_err(|_| fmt::Error)?;
        f.pad(&DateTimePrinter::new().precision(Some(6)).timestamp_to_string(&time))
    }
}

impl fmt::Debug for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

json_as_text!(Timestamp, "a time, as in 2026-01-05T10:00:00Z", { "type": "string", "format": "date-time" });
