//! Finds the positions of the entries that are asked for.

use std::ops::RangeInclusive;

use turnlog_core::{Key, Position, StreamId, Timestamp};
use turnlog_runtime::{
    Entry,
    store::{Direction, EntryFilter, EntryPage, Stored},
};

use super::load::{PAGE_BYTES, load};
use crate::{
    transaction::Sql,
    value::{Value, members, searchable},
};

/// How many entries one transaction searches without an index. A long reader would keep other readers waiting,
/// and SQLite's WAL from being reset.
const SEARCH_SPAN: u64 = 8192;

/// How many of one stream's events it searches.
const STREAM_SPAN: u64 = 4096;

/// The position by which at most `span` entries have followed `after`. It counts from the next entry that exists, so
/// that a wide gap in a damaged log is crossed in one step.
pub(crate) fn window(sql: &Sql<'_>, after: Position, until: Position, span: u64) -> Stored<Position> {
    if until.since(after) <= span {
        return Ok(until.max(after));
    }
    let next = "SELECT position FROM entries WHERE position > $1 ORDER BY position LIMIT 1";
    let next = sql.session.collect(next, &[after.into()], |row| row.number(0))?.pop();
    let Some(next) = next else { return Ok(until) };
    Ok(until.min(next.saturating_add(span.saturating_sub(1)).into()))
}

pub(crate) fn page(
    sql: &Sql<'_>,
    filter: &EntryFilter,
    after: Position,
    until: Position,
    limit: u64,
) -> Stored<EntryPage> {
    let limit = limit.max(1);
    if *filter == EntryFilter::default() {
        let through = window(sql, after, until, limit)?;
        let range = [after.into(), through.into()];
        return match through.since(after) {
            0 => Ok(EntryPage { through, ..EntryPage::default() }),
            count => load(sql, ("position > $1 AND position <= $2", &range), count, through, PAGE_BYTES),
        };
    }
    let (versions, searched) = match &filter.stream {
        Some(stream) => window_of_stream(sql, stream, after, until)?,
        None => (0..=0, window(sql, after, until, SEARCH_SPAN)?),
    };
    let positions = matching(sql, filter, versions, [after.into(), searched.into(), limit.into()])?;
    let through = match positions.last() {
        Some(&last) if positions.len() as u64 == limit => last,
        _ => searched,
    };
    load_listed(sql, &positions, through, PAGE_BYTES)
}

/// The versions of `stream` to search next, and the position up to which no event after `after` has another.
///
/// The index has a stream's events by version. Their positions rise with that, so it leaps and then halves its leaps.
fn window_of_stream(
    sql: &Sql<'_>,
    stream: &StreamId,
    after: Position,
    until: Position,
) -> Stored<(RangeInclusive<u64>, Position)> {
    let (mut passed, mut leap) = (0u64, STREAM_SPAN);
    loop {
        let version = passed.saturating_add(leap);
        let find = "SELECT position FROM events WHERE stream = $1 AND version = $2";
        let found = sql.session.collect(find, &[stream.as_str().into(), version.into()], |row| row.position(0))?.pop();
        match found {
            Some(position) if position <= after => (passed, leap) = (version, leap.saturating_mul(2)),
            _ if leap > STREAM_SPAN => leap /= 2,
            Some(position) => return Ok((passed..=version, position.min(until).max(after))),
            None => return Ok((passed..=u64::MAX, until.max(after))),
        }
    }
}

/// `versions` counts only if the filter has a stream.
fn matching(
    sql: &Sql<'_>,
    filter: &EntryFilter,
    versions: RangeInclusive<u64>,
    range_and_limit: [Value<'_>; 3],
) -> Stored<Vec<Position>> {
    let [since, until] = [filter.since, filter.until].map(|time| time.map(|time| time.to_string()));
    let of_type = filter.of_type.as_deref().map(searchable);
    let command_start = of_type.as_ref().map(|name| format!(r#"{{"type":"{name}""#));
    let mut parameters = Vec::from(range_and_limit);
    if filter.stream.is_some() {
        parameters.extend([Value::from(*versions.start()), Value::from(*versions.end())]);
    }
    let mut bind = |text| {
        parameters.push(Value::Text(text));
        format!("CAST(${} AS TEXT)", parameters.len())
    };
    let mut conditions = vec![match &filter.stream {
        Some(stream) => {
            let stream = bind(stream.as_str());
            let of_stream = format!(
                "SELECT position FROM events WHERE stream = {stream} AND version >= $4 AND version <= $5 \
                 AND position + 0 > $1 AND position + 0 <= $2"
            );
            format!("position {}", (sql.dialect.among)(&of_stream))
        }
        None => "position > $1 AND position <= $2".to_owned(),
    }];
    if let (Some(name), Some(start)) = (&of_type, &command_start) {
        let (name, start) = (bind(name), bind(start));
        // The offset keeps the planner from collecting the whole log's events of this type first.
        conditions.push(format!(
            "(substr(command, 1, length({start})) = {start} \
             OR EXISTS (SELECT 1 FROM events WHERE events.position = entries.position AND type = {name} \
             LIMIT 1 OFFSET 0))"
        ));
    }
    if let Some(actor) = &filter.actor {
        conditions.push(format!("actor = {}", bind(actor.as_str())));
    }
    if let Some(since) = &since {
        conditions.push(format!("time >= {}", bind(since)));
    }
    if let Some(until) = &until {
        conditions.push(format!("time <= {}", bind(until)));
    }
    let search = format!("SELECT position FROM entries WHERE {} ORDER BY position LIMIT $3", conditions.join(" AND "));
    sql.session.collect(&search, &parameters, |row| row.position(0))
}

pub(crate) fn with_keys(sql: &Sql<'_>, keys: &[&Key]) -> Stored<Vec<Entry>> {
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let keyed = (sql.dialect.each_with)("entries", "entries.key = wanted.key");
    let search = format!("SELECT entries.position FROM {} AS wanted {keyed}", sql.dialect.members);
    let keys = members(keys.iter().map(|key| (key.as_str(), 0)));
    let positions = sql.session.collect(&search, &[(&keys).into()], |row| row.position(0))?;
    Ok(load_listed(sql, &positions, u64::MAX.into(), usize::MAX)?.entries)
}

fn load_listed(sql: &Sql<'_>, positions: &[Position], through: Position, max_bytes: usize) -> Stored<EntryPage> {
    if positions.is_empty() {
        return Ok(EntryPage { through, ..EntryPage::default() });
    }
    let among = (sql.dialect.among)(&format!("SELECT CAST(value AS BIGINT) FROM {}", sql.dialect.members));
    let list = members(positions.iter().map(|position| ("", position.get())));
    load(sql, (&format!("position {among}"), &[(&list).into()]), positions.len() as u64, through, max_bytes)
}

pub(crate) fn times(
    sql: &Sql<'_>,
    after: Position,
    until: Position,
    direction: Direction,
    limit: u64,
) -> Stored<Vec<(Position, Timestamp)>> {
    if until <= after {
        return Ok(Vec::new());
    }
    let order = if direction == Direction::Backwards { "DESC" } else { "ASC" };
    let times = format!(
        "SELECT position, time FROM entries WHERE position > $1 AND position <= $2 ORDER BY position {order} LIMIT $3"
    );
    sql.session.collect(&times, &[after.into(), until.into(), limit.into()], |row| {
        (row.position(0), row.text(1).parse().unwrap_or(Timestamp::from_unix_micros(i64::MAX)))
    })
}
