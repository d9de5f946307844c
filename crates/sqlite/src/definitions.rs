//! Compares a database's tables, indexes and triggers with what the migrations make.

use std::collections::BTreeMap;

use rusqlite::Connection;
use turnlog_migrations::SQLITE;

#[derive(PartialEq, Eq)]
struct Definition {
    object_type: String,
    table: String,
    words: String,
}

fn definitions(connection: &Connection) -> rusqlite::Result<BTreeMap<String, Definition>> {
    let mut statement =
        connection.prepare("SELECT name, type, tbl_name, sql FROM sqlite_schema WHERE sql IS NOT NULL")?;
    let read = |row: &rusqlite::Row<'_>| {
        let (name, object_type, table, sql) = <(String, String, String, String)>::try_from(row)?;
        // A checkout may have given the migrations other line ends.
        Ok((name, Definition { object_type, table, words: sql.split_whitespace().collect::<Vec<_>>().join(" ") }))
    };
    statement.query_map([], read)?.collect()
}

/// The names of the tables, indexes and triggers.
pub(crate) fn names(connection: &Connection) -> rusqlite::Result<Vec<String>> {
    Ok(definitions(connection)?.into_keys().collect())
}

/// The latest format whose tables the database has, word for word.
pub(crate) fn format_by_tables(connection: &Connection) -> rusqlite::Result<Option<i64>> {
    let (model, actual, mut latest) = (Connection::open_in_memory()?, definitions(connection)?, None);
    for (format, migration) in (1..).zip(SQLITE.migrations) {
        model.execute_batch(migration)?;
        let mut tables = definitions(&model)?.into_iter().filter(|(_, object)| object.object_type == "table");
        if tables.all(|(name, table)| actual.get(&name) == Some(&table)) {
            latest = Some(format);
        }
    }
    Ok(latest)
}

/// How the log's objects of the given types differ from those of a new world.
pub(crate) fn differences(connection: &Connection, object_types: &[&str]) -> rusqlite::Result<Vec<String>> {
    let model = Connection::open_in_memory()?;
    // A world that is only read keeps its format, and one from a dump its blank header.
    let format = match connection.query_row("PRAGMA user_version", [], |row| row.get(0))? {
        0 => format_by_tables(connection)?.unwrap_or(0),
        format => format,
    };
    for migration in SQLITE.migrations.iter().take(format as usize) {
        model.execute_batch(migration)?;
    }
    model.execute_batch(SQLITE.derived)?;
    let (expected, actual) = (definitions(&model)?, definitions(connection)?);
    let concerns_the_log = |(_, object): &(&String, &Definition)| {
        object_types.contains(&object.object_type.as_str())
            && ["entries", "events", "seals"].iter().any(|table| object.table.eq_ignore_ascii_case(table))
    };
    let mut differences = Vec::new();
    for (name, Definition { object_type, words, .. }) in expected.iter().filter(concerns_the_log) {
        let what = if object_type == "trigger" { "append-only guard" } else { object_type };
        match actual.get(name) {
            None => differences.push(format!("the {what} `{name}` is missing")),
            Some(found) if found.words != *words => differences.push(format!("the {what} `{name}` has been changed")),
            Some(_) => {}
        }
    }
    // An added index does no harm, but a trigger can drop or add rows unseen.
    for (name, object) in actual.iter().filter(concerns_the_log) {
        if object.object_type == "trigger" && !expected.contains_key(name) {
            differences.push(format!("the log has a trigger `{name}` that is not turnlog's"));
        }
    }
    Ok(differences)
}
