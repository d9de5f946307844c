use std::{
    fmt,
    str::FromStr,
    time::{Duration, SystemTime},
};

use jiff::{
    civil,
    fmt::temporal::{DateTimePrinter, Pieces, PiecesOffset, TimeZoneAnnotationKind},
    tz::Offset,
};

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

/// Reads RFC 3339, and holds it within the range. A time without an offset is UTC, and a date alone is its midnight.
///
/// A zone's name, as in `[Asia/Tokyo]`, needs an offset before it. Zones' rules change, and a log must always read the same.
impl FromStr for Timestamp {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let pieces = Pieces::parse(text.trim())
            .map_err(|_| Invalid::new(format!("{text:?} is no time: write 2026-01-05 or 2026-01-05T10:00:00Z")))?;
        let offset = offset_of(&pieces).ok_or_else(|| {
            Invalid::new(format!("{text:?} needs one offset from UTC, as in 2026-01-05T19:00:00+09:00"))
        })?;
        // jiff's own timestamps end before the year 9999 does, so the sum is made here.
        let local = civil::DateTime::from_parts(pieces.date(), pieces.time().unwrap_or(civil::Time::midnight()));
        let since_1970 = local.duration_since(civil::date(1970, 1, 1).at(0, 0, 0, 0)).as_micros();
        let microseconds = since_1970 - i128::from(offset.seconds()) * 1_000_000;
        Ok(Self::from_unix_micros(microseconds.try_into().unwrap_or(i64::MAX)))
    }
}

/// The offset from UTC. `None` if finding it would take a time zone's rules, or if two offsets disagree.
fn offset_of(pieces: &Pieces<'_>) -> Option<Offset> {
    match (pieces.to_numeric_offset(), pieces.time_zone_annotation().map(|zone| zone.kind())) {
        // After `Z`, a zone only says how the time should be shown.
        (Some(offset), Some(TimeZoneAnnotationKind::Offset(other))) if offset != *other => {
            (pieces.offset() == Some(PiecesOffset::Zulu)).then_some(offset)
        }
        (Some(offset), _) => Some(offset),
        (None, None) => Some(Offset::UTC),
        (None, Some(TimeZoneAnnotationKind::Offset(offset))) => Some(*offset),
        (None, Some(TimeZoneAnnotationKind::Named(name))) => {
            let is_utc = ["UTC", "Etc/UTC", "GMT", "Etc/GMT"].iter().any(|utc| utc.eq_ignore_ascii_case(name.as_str()));
            is_utc.then_some(Offset::UTC)
        }
        _ => None,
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
