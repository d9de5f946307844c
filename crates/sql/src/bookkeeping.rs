//! The small tables: snapshots, the highest versions, and the consumers' positions.

use turnlog_core::Position;
use turnlog_runtime::{
    Entry, Snapshot,
    store::{EntryFilter, Stored, Versions},
};

use crate::{
    Cells, Insert,
    SqlType::{Bytes, Integer, Text},
    Value, entries,
    store::Sql,
};

const RULES: &str = "rules";
const SCHEMA: &str = "schema";

pub(crate) fn snapshots(sql: &Sql<'_>, rest: &str, parameters: &[Value<'_>]) -> Stored<Vec<Snapshot>> {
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
    let values: Vec<Value<'_>> = snapshots
        .iter()
        .flat_map(|Snapshot { stream, version, position, state_version, state, checksum }| {
            let place = [stream.as_str().into(), (*version).into(), (*position).into()];
            place.into_iter().chain([(*state_version).into(), checksum.into(), state.into()])
        })
        .collect();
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

/// Reads `scope, type, version`.
pub(crate) fn read_version(row: &dyn Cells, versions: &mut Versions) {
    let scope = if row.get(0) == Value::Text(RULES) { &mut versions.rules } else { &mut versions.schemas };
    scope.insert(row.text(1), row.small_number(2));
}

pub(crate) fn versions(sql: &Sql<'_>) -> Stored<Versions> {
    if let Some(tip) = &*sql.tip.borrow() {
        return Ok(tip.versions.clone());
    }
    let mut versions = Versions::default();
    if !sql.missing.contains(&"versions") {
        sql.session
            .for_each("SELECT scope, type, version FROM versions", &[], |row| read_version(row, &mut versions))?;
    }
    Ok(versions)
}

/// Takes in the versions of entries that were just appended.
pub(crate) fn note_versions(sql: &Sql<'_>, appended: &[&Entry]) -> Stored<()> {
    let stored = sql.tip.take().map_or_else(|| versions(sql), |tip| Ok(tip.versions))?;
    // Only an empty table shows that it was deleted. With these entries alone it would pass for complete.
    if stored.rules.is_empty() && appended.first().is_some_and(|first| first.position.get() > 1) {
        return derive_versions(sql).map(drop);
    }
    let mut reached = Versions::default();
    appended.iter().for_each(|entry| reached.note(entry));
    raise_versions(sql, stored, &reached)
}

/// Writes only what rises, so that an ordinary commit does not touch the table's page.
fn raise_versions(sql: &Sql<'_>, stored: Versions, reached: &Versions) -> Stored<()> {
    let mut values: Vec<Value<'_>> = Vec::new();
    for (scope, reached, stored) in [(RULES, &reached.rules, stored.rules), (SCHEMA, &reached.schemas, stored.schemas)]
    {
        for (name, &version) in reached.iter().filter(|(name, version)| stored.get(*name) < Some(*version)) {
            values.extend([Value::Text(scope), name.into(), version.into()]);
        }
    }
    let columns = &[("scope", Text), ("type", Text), ("version", Integer)];
    sql.session.insert(&Insert { table: "versions", columns, replacing: &["scope", "type"], values: &values })
}

pub(crate) fn derive_versions(sql: &Sql<'_>) -> Stored<Versions> {
    let (mut versions, mut after, head) = (Versions::default(), Position::ZERO, entries::head(sql)?.position());
    while after < head {
        let page = entries::page(sql, &EntryFilter::default(), after, head, 4096)?;
        page.entries.iter().for_each(|entry| versions.note(entry));
        after = page.through;
    }
    sql.tip.take();
    sql.session.execute("DELETE FROM versions", &[])?;
    raise_versions(sql, Versions::default(), &versions)?;
    Ok(versions)
}

pub(crate) fn save_consumer(sql: &Sql<'_>, name: &str, position: Option<Position>) -> Stored<()> {
    let Some(position) = position else {
        return sql.session.execute("DELETE FROM consumers WHERE name = $1", &[name.into()]);
    };
    let (columns, values) = (&[("name", Text), ("position", Integer)], &[name.into(), position.into()]);
    sql.session.insert(&Insert { table: "consumers", columns, replacing: &["name"], values })
}
