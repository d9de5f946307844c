//! The small tables: snapshots, and the consumers' positions.

use std::collections::BTreeMap;

use turnlog_core::{Mark, StreamId};
use turnlog_runtime::{Snapshot, store::Stored};

use crate::{
    database::Insert,
    transaction::{SEALS, Sql},
    value::{
        SqlType::{Bytes, Integer, Text},
        Value, members,
    },
};

pub(crate) fn snapshots_of(sql: &Sql<'_>, streams: &[&StreamId]) -> Stored<Vec<Snapshot>> {
    let among = (sql.dialect.among)(&format!("SELECT key FROM {}", sql.dialect.members));
    let streams = members(streams.iter().map(|stream| (stream.as_str(), 0)));
    snapshots(sql, &format!("WHERE stream {among}"), &[(&streams).into()])
}

pub(crate) fn snapshots_after(sql: &Sql<'_>, stream: Option<&StreamId>, limit: u64) -> Stored<Vec<Snapshot>> {
    let (comparison, bound) = match stream {
        Some(stream) => (">", stream.as_str()),
        None => (">=", ""),
    };
    snapshots(sql, &format!("WHERE stream {comparison} $1 ORDER BY stream LIMIT $2"), &[bound.into(), limit.into()])
}

fn snapshots(sql: &Sql<'_>, rest: &str, parameters: &[Value<'_>]) -> Stored<Vec<Snapshot>> {
    let columns = "stream, version, position, state_version, checksum, state";
    sql.collect_from("snapshots", (columns, rest), parameters, |row| Snapshot {
        stream: row.stream(0),
        version: row.number(1).into(),
        position: row.position(2),
        state_version: row.small_number(3),
        checksum: row.hash(4),
        state: row.text(5),
    })
}

pub(crate) fn save_snapshots(sql: &Sql<'_>, snapshots: &[Snapshot]) -> Stored<()> {
    let mut values = Vec::new();
    for Snapshot { stream, version, position, state_version, state, checksum } in snapshots {
        values.extend::<[Value<'_>; 6]>([
            stream.as_str().into(),
            (*version).into(),
            (*position).into(),
            (*state_version).into(),
            checksum.into(),
            state.into(),
        ]);
    }
    let columns = &[
        ("stream", Text),
        ("version", Integer),
        ("position", Integer),
        ("state_version", Integer),
        ("checksum", Bytes),
        ("state", Text),
    ];
    sql.session.insert(&Insert { table: "snapshots", columns, replacing: &["stream"], values: &values })
}

pub(crate) fn consumers(sql: &Sql<'_>) -> Stored<BTreeMap<String, Mark>> {
    let columns = if sql.missing.contains(&SEALS) { "name, position, NULL" } else { "name, position, time" };
    let consumers = sql.collect_from("consumers", (columns, ""), &[], |row| {
        let (position, time) = (row.position(1), row.optional_text(2).and_then(|time| time.parse().ok()));
        (row.text(0), time.map_or(position.into(), |time| Mark::new(position, time)))
    })?;
    Ok(consumers.into_iter().collect())
}

pub(crate) fn save_consumer(sql: &Sql<'_>, name: &str, mark: Option<Mark>) -> Stored<()> {
    let Some(mark) = mark else {
        return sql.session.execute("DELETE FROM consumers WHERE name = $1", &[name.into()]);
    };
    let time = mark.time().map(|time| time.to_string());
    let columns = &[("name", Text), ("position", Integer), ("time", Text)];
    let values = &[name.into(), mark.position().into(), (&time).into()];
    sql.session.insert(&Insert { table: "consumers", columns, replacing: &["name"], values })
}
