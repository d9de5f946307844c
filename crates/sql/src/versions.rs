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
    let stored = match sql.tip.take() {
        Some(tip) => tip.versions,
        None => stored(sql)?,
    };
    // A table that is empty beside earlier entries was deleted. Filled from the new entries alone, it would look
    // complete from then on.
    let has_earlier_entries = appended.first().is_some_and(|first| first.position.get() > 1);
    if stored.rules.is_empty() && has_earlier_entries {
        derive(sql)?;
        return Ok(());
    }
    let mut reached = Versions::default();
    for entry in appended {
        reached.note(entry);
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

/// Writes only what rises, so that an ordinary commit does not touch the table's page.
fn raise(sql: &Sql<'_>, stored: &Versions, reached: &Versions) -> Stored<()> {
    let scopes = [(RULES, &stored.rules, &reached.rules), (SCHEMA, &stored.schemas, &reached.schemas)];
    let mut values: Vec<Value<'_>> = Vec::new();
    for (scope, stored, reached) in scopes {
        for (name, version) in reached {
            if stored.get(name).is_none_or(|stored| stored < version) {
                values.extend([Value::Text(scope), name.into(), (*version).into()]);
            }
        }
    }
    let columns = &[("scope", Text), ("type", Text), ("version", Integer)];
    sql.session.insert(&Insert { table: "versions", columns, replacing: &["scope", "type"], values: &values })
}
