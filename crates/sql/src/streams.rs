//! The log, event by event.

use std::ops::ControlFlow;

use turnlog_core::{Position, StreamId, Version};
use turnlog_runtime::{
    LoggedEvent, Wanted,
    store::{EventPage, Stored, StreamFilter, StreamSummary, TimedEvent},
};

use crate::{
    entries::{read_event, window},
    transaction::Sql,
    value::{Value, members, searchable},
};

/// A page of events ends with the entry that takes it past this size.
const PAGE_BYTES: usize = 8 * 1024 * 1024;

pub(crate) fn wanted_events(
    sql: &Sql<'_>,
    wanted: &Wanted,
    after: Position,
    until: Position,
    limit: u64,
) -> Stored<EventPage> {
    let mut page = EventPage { events: Vec::new(), through: window(sql, after, until, limit.max(1))? };
    // The types of one kind lie between `kind.` and `kind/`.
    let bounds: Vec<_> = wanted.kinds.iter().flat_map(|kind| [format!("{kind}."), format!("{kind}/")]).collect();
    let mut parameters: Vec<Value<'_>> = vec![after.into(), page.through.into()];
    let mut tests = vec![if wanted.everything { "TRUE" } else { "FALSE" }.to_owned()];
    if !wanted.everything {
        let mut bind = |text| {
            parameters.push(Value::from(text));
            format!("${}", parameters.len())
        };
        for [first, past] in bounds.as_chunks().0 {
            tests.push(format!("type >= {} AND type < {}", bind(first), bind(past)));
        }
        if !wanted.types.is_empty() {
            tests.push(format!("type IN ({})", wanted.types.iter().map(bind).collect::<Vec<_>>().join(", ")));
        }
    }
    let events = format!(
        "SELECT events.position, time, stream, version, type, schema, data, ordinal \
         FROM events LEFT JOIN entries ON entries.position = events.position \
         WHERE events.position > $1 AND events.position <= $2 AND ({}) ORDER BY events.position, ordinal",
        tests.join(" OR ")
    );
    let mut bytes = 0;
    sql.session.query_or_scan(page.through.since(after), (&events, &parameters), &mut |row| {
        let position = row.position(0);
        if bytes > PAGE_BYTES && page.events.last().is_some_and(|last| last.position != position) {
            page.through = position.previous();
            return ControlFlow::Break(());
        }
        let event = read_event(row, 2);
        bytes += event.data.len() + size_of::<TimedEvent>();
        page.events.push(TimedEvent { position, ordinal: row.number(7), time: row.text(1), event });
        ControlFlow::Continue(())
    })?;
    Ok(page)
}

pub(crate) fn visit(
    sql: &Sql<'_>,
    streams: &[(StreamId, Version)],
    until: Position,
    visit: &mut dyn FnMut(&LoggedEvent<'_>),
) -> Stored<()> {
    // `+ 0` keeps the planner from using the index on position in place of the one on stream.
    let later = "stream = wanted.key AND version > CAST(wanted.value AS BIGINT) AND position + 0 <= $2";
    let events = format!(
        "SELECT position, stream, version, events.type, schema, data FROM {} AS wanted {} ORDER BY stream, version",
        sql.dialect.members,
        (sql.dialect.each_with)("events", later),
    );
    let streams = members(streams.iter().map(|(stream, version)| (stream.as_str(), version.get())));
    sql.session.query(&events, &[(&streams).into(), until.into()], &mut |row| {
        visit(&LoggedEvent { position: row.position(0), time: "", event: &read_event(row, 1) });
        ControlFlow::Continue(())
    })
}

/// Hops from stream to stream along the index, so that it takes no longer for long streams.
const LIST: &str = "\
    WITH RECURSIVE hops(stream) AS (
        SELECT (SELECT stream FROM events WHERE stream > $1 AND stream < $2 ORDER BY stream LIMIT 1)
        UNION ALL
        SELECT (SELECT stream FROM events WHERE stream > hops.stream AND stream < $2 ORDER BY stream LIMIT 1)
        FROM hops WHERE hops.stream IS NOT NULL
    )
    SELECT found.stream, found.version, found.position, entries.time
    FROM (
        SELECT stream,
            (SELECT version FROM events WHERE stream = hops.stream ORDER BY version DESC LIMIT 1) AS version,
            (SELECT position FROM events WHERE stream = hops.stream ORDER BY version DESC LIMIT 1) AS position
        FROM hops WHERE stream IS NOT NULL LIMIT $3
    ) AS found
    LEFT JOIN entries ON entries.position = found.position
    ORDER BY found.stream";

pub(crate) fn list(sql: &Sql<'_>, filter: &StreamFilter) -> Stored<Vec<StreamSummary>> {
    let StreamFilter { kind, after, limit } = filter;
    let [kind, after] = [kind, after].map(|text| searchable(text));
    // The streams of one kind lie between `kind/` and `kind0`, since `0` is the character after `/`.
    let (first, past) = (format!("{kind}/{after}"), format!("{kind}0"));
    sql.session.collect(LIST, &[(&first).into(), (&past).into(), (*limit).into()], |row| {
        StreamSummary::new(
            row.stream(0),
            row.number(1).into(),
            row.position(2),
            row.text(3).parse().unwrap_or_default(),
        )
    })
}
