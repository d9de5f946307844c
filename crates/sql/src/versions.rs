//! The table of the highest rules and schema versions in the log.

use turnlog_core::Position;
use turnlog_runtime::{
    Entry,
    store::{EntryFilter, Stored, Versions},
};

use crate::{
    database::Insert,
    entries,
    tip::{RULES, SCHEMA, read_version},
    transaction::Sql,
    value::{
        SqlType::{Integer, Text},
        Value,
    },
};

const PAGE_ENTRIES: u64 = 4096;

pub(crate) fn stored(sql: &Sql<'_>) -> Stored<Versions> {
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
pub(crate) fn note(sql: &Sql<'_>, appended: &[&Entry]) -> Stored<()> {
    let mut reached = Versions::default();
    for entry in appended {
        reached.note(entry);
    }
    if sql.tip.borrow().as_ref().is_some_and(|tip| rises(&tip.versions, &reached).next().is_none()) {
        return Ok(());
    }
    let stored = stored(sql)?;
    sql.tip.take();
    // A table that is empty beside earlier entries was deleted. Filled from the new entries alone, it would look
    // complete from then on.
    let has_earlier_entries = appended.first().is_some_and(|first| first.position.get() > 1);
    if stored.rules.is_empty() && has_earlier_entries {
        return derive(sql).map(drop);
    }
    raise(sql, &stored, &reached)
}

/// Reads the whole log to fill the table anew.
pub(crate) fn derive(sql: &Sql<'_>) -> Stored<Versions> {
    let head = entries::head(sql)?.position();
    let mut versions = Versions::default();
    let mut after = Position::ZERO;
    while after < head {
        let page = entries::page(sql, &EntryFilter::default(), after, head, PAGE_ENTRIES)?;
        for entry in &page.entries {
            versions.note(entry);
        }
        after = page.through;
    }
    sql.tip.take();
    sql.session.execute("DELETE FROM versions", &[])?;
    raise(sql, &Versions::default(), &versions)?;
    Ok(versions)
}

/// The rows of the table in which `reached` is above `stored`.
fn rises<'a>(stored: &'a Versions, reached: &'a Versions) -> impl Iterator<Item = [Value<'a>; 3]> {
    let scopes = [(RULES, &stored.rules, &reached.rules), (SCHEMA, &stored.schemas, &reached.schemas)];
    scopes.into_iter().flat_map(|(scope, stored, reached)| {
        let higher = reached.iter().filter(|&(name, version)| stored.get(name).is_none_or(|stored| stored < version));
        higher.map(move |(name, version)| [Value::Text(scope), name.into(), (*version).into()])
    })
}

/// Writes only what rises, so that an ordinary commit does not touch the table's page.
fn raise(sql: &Sql<'_>, stored: &Versions, reached: &Versions) -> Stored<()> {
    let values: Vec<_> = rises(stored, reached).flatten().collect();
    let columns = &[("scope", Text), ("type", Text), ("version", Integer)];
    sql.session.insert(&Insert { table: "versions", columns, replacing: &["scope", "type"], values: &values })
}
