//! The tables of read models, and their checkpoints.

use std::collections::BTreeSet;

use turnlog_core::{Position, Table};
use turnlog_runtime::{
    Cell, Packed, Projector, RowChanges, cells, is_identifier,
    store::{Build, Stored, TimedEvent},
    total_order,
};

use crate::{
    database::{Dialect, Insert, quoted},
    joined,
    select::{self, order_list},
    tallies,
    transaction::Sql,
    value::{
        SqlType::{Boolean, Integer, Text},
        Value,
    },
};

/// Markers that are stored among the table names in `projections.tables`. No table's name can begin with `+`.
const PRIVATE: &str = "+private";
const JOINED: &str = "+joined";
const TALLIED: &str = "+tallied:";

pub(crate) fn is_tallied(build: &Build, table: &Table) -> bool {
    build.tallied.iter().any(|name| name == table.name)
}

pub(crate) fn table_name(is_live: bool, table: &str) -> String {
    [if is_live { "view_" } else { "next_" }, table].concat()
}

pub(crate) fn all(sql: &Sql<'_>) -> Stored<Vec<Build>> {
    let columns = "name, live, build, version, position, tables, stall, unknown";
    sql.collect_from("projections", (columns, "ORDER BY name, live"), &[], |row| Build {
        name: row.text(0),
        is_live: row.number(1) == 1,
        id: row.number(2),
        version: row.small_number(3),
        position: row.position(4),
        tables: names(&row.text(5), ""),
        tallied: names(&row.text(5), TALLIED),
        is_joined: row.text(5).split(' ').any(|word| word == JOINED),
        is_private: row.text(5).split(' ').any(|word| word == PRIVATE),
        stall: row.optional_text(6),
        unknown: serde_json::from_str(&row.text(7)).unwrap_or_default(),
    })
}

/// The table names in `words` that have `prefix`. Only identifiers pass: they go into SQL, and the row may have been
/// edited.
fn names(words: &str, prefix: &str) -> Vec<String> {
    let names = words.split(' ').filter_map(|word| word.strip_prefix(prefix));
    names.filter(|name| is_identifier(name)).map(str::to_owned).collect()
}

fn save(sql: &Sql<'_>, build: &Build) -> Stored<()> {
    let columns = &[
        ("name", Text),
        ("live", Boolean),
        ("build", Integer),
        ("version", Integer),
        ("position", Integer),
        ("tables", Text),
        ("stall", Text),
        ("unknown", Text),
    ];
    let mut words = build.tables.clone();
    words.extend(build.tallied.iter().map(|table| format!("{TALLIED}{table}")));
    if build.is_joined {
        words.push(JOINED.to_owned());
    }
    if build.is_private {
        words.push(PRIVATE.to_owned());
    }
    let (tables, unknown) = (words.join(" "), serde_json::to_string(&build.unknown).unwrap_or_default());
    // PostgreSQL cannot store NUL, and a projection may say anything.
    let stall = build.stall.as_ref().map(|cause| cause.replace('\0', "\u{fffd}"));
    let values = &[
        (&build.name).into(),
        Value::Boolean(build.is_live),
        build.id.into(),
        build.version.into(),
        build.position.into(),
        (&tables).into(),
        (&stall).into(),
        (&unknown).into(),
    ];
    sql.session.insert(&Insert { table: "projections", columns, replacing: &["name", "live"], values })
}

pub(crate) fn has_tables(sql: &Sql<'_>, build: &Build) -> Stored<bool> {
    let existing = sql.session.collect(sql.dialect.table_names, &[], |row| row.text(0))?;
    Ok(stored_names(build, build.is_live).iter().all(|name| existing.contains(name)))
}

/// What the database calls the tables of `build`, and their tallies or extras.
fn stored_names(build: &Build, is_live: bool) -> Vec<String> {
    let mut names: Vec<_> = build.tables.iter().map(|table| table_name(is_live, table)).collect();
    if build.is_joined {
        names.extend(build.tables.iter().map(|table| joined::table_name(&table_name(is_live, table))));
    }
    names.extend(build.tallied.iter().map(|table| tallies::table_name(&table_name(is_live, table))));
    names
}

/// Gives the script that drops the tables in `build`'s way: those of the build that it replaces, and any that have its
/// tables' names. It deletes the checkpoints of other projections that claim those names.
fn room_for(sql: &Sql<'_>, build: &Build, builds: &[Build]) -> Stored<String> {
    let mut tables = BTreeSet::new();
    for other in builds.iter().filter(|other| other.is_live == build.is_live) {
        if other.name == build.name {
            tables.extend(&other.tables);
        } else if other.tables.iter().any(|table| build.tables.contains(table)) {
            // The projection was renamed. With this checkpoint an older program would write to the new tables.
            let key = [(&other.name).into(), Value::Boolean(other.is_live)];
            sql.session.execute("DELETE FROM projections WHERE name = $1 AND live = $2", &key)?;
        }
    }
    tables.extend(&build.tables);
    let names = tables.iter().map(|table| table_name(build.is_live, table));
    let names = names.flat_map(|name| [tallies::table_name(&name), joined::table_name(&name), name]);
    names.map(|name| sql.session.removal(&name)).collect()
}

pub(crate) fn create(sql: &Sql<'_>, projector: &Projector, is_live: bool) -> Stored<Build> {
    let builds = all(sql)?;
    let earlier = builds.iter().filter(|build| build.name == projector.name).map(|build| build.id).max();
    let build = Build {
        name: projector.name.to_owned(),
        id: earlier.unwrap_or(0) % u64::from(u32::MAX) + 1,
        is_live,
        version: projector.version,
        position: Position::ZERO,
        tables: projector.tables().iter().map(|known| known.table.name.to_owned()).collect(),
        tallied: projector.tallied_tables().map(str::to_owned).collect(),
        is_joined: sql.session.joins_to_log() && projector.joinable_table().is_some(),
        is_private: projector.is_private(),
        stall: None,
        unknown: Default::default(),
    };
    let mut script = room_for(sql, &build, &builds)?;
    script.extend(projector.tables().iter().map(|known| definition(sql.dialect, &build, &known.table)));
    sql.session.define(&script)?;
    save(sql, &build)?;
    Ok(build)
}

fn definition(dialect: &Dialect, build: &Build, table: &Table) -> String {
    let name = table_name(build.is_live, table.name);
    if build.is_joined {
        return joined::definition(dialect, &name, table);
    }
    let mut sql = format!("CREATE TABLE {name} (");
    sql.extend(table.columns.iter().map(|column| dialect.column_definition(column)));
    let key = quoted(cells::key_columns(table).map(|column| column.name));
    sql += &format!("PRIMARY KEY ({key})) {};", dialect.table_options);
    for (number, order) in table.indexes.iter().enumerate() {
        // An index keeps its name when its table is promoted, so the name holds the build's id.
        let index = format!("index_{}_{number}_{}", build.id, table.name);
        let columns = order_list(dialect, table, &total_order(table, order));
        sql += &format!("DROP INDEX IF EXISTS {index}; CREATE INDEX {index} ON {name} ({columns});");
    }
    if is_tallied(build, table) {
        sql += &tallies::definition(dialect, &name, table);
    }
    sql
}

pub(crate) fn advance(sql: &Sql<'_>, build: &Build, changes: &[RowChanges], events: &[TimedEvent]) -> Stored<()> {
    for changes @ RowChanges { table, .. } in changes.iter().filter(|changes| !changes.is_empty()) {
        let name = table_name(build.is_live, table.name);
        if build.is_joined {
            joined::insert(sql, &name, changes, events)?;
            continue;
        }
        let replaced = if is_tallied(build, table) { Some(rows_replaced(sql, &name, changes)?) } else { None };
        let key: Vec<_> = cells::key_columns(table).map(|column| column.name).collect();
        let columns: Vec<_> = table.columns.iter().map(|column| (column.name, column.column_type.into())).collect();
        let values: Vec<_> = changes.rows().flat_map(Packed::cells).map(Value::from).collect();
        sql.session.insert(&Insert { table: &name, columns: &columns, replacing: &key, values: &values })?;

        let equal: Vec<_> = (1..).zip(&key).map(|(number, column)| format!("\"{column}\" = ${number}")).collect();
        let delete = format!("DELETE FROM {name} WHERE {}", equal.join(" AND "));
        for key in changes.deleted_keys() {
            sql.session.execute(&delete, &key.cells().map(Value::from).collect::<Vec<_>>())?;
        }
        if let Some(replaced) = replaced {
            let added: Vec<_> = changes.rows().map(Packed::to_cells).collect();
            tallies::update(sql, &name, *table, &replaced, &added)?;
        }
    }
    save(sql, build)
}

/// The stored rows that `changes` will overwrite or delete.
fn rows_replaced(sql: &Sql<'_>, name: &str, changes: &RowChanges) -> Stored<Vec<Vec<Cell>>> {
    select::with_keys(sql, name, &changes.table, &changes.keys().map(Packed::to_cells).collect::<Vec<_>>())
}

pub(crate) fn promote(sql: &Sql<'_>, projector: &Projector, next: &Build) -> Stored<()> {
    let live = Build { is_live: true, ..next.clone() };
    let mut script = room_for(sql, &live, &all(sql)?)?;
    let rename = |old_name: &str, new_name: &str| format!("ALTER TABLE {old_name} RENAME TO {new_name};");
    if next.is_joined {
        // A view cannot be renamed.
        for known in projector.tables() {
            let [old_view, new_view] = [false, true].map(|is_live| table_name(is_live, known.table.name));
            script += &sql.session.removal(&old_view)?;
            script += &rename(&joined::table_name(&old_view), &joined::table_name(&new_view));
            script += &joined::view_definition(&new_view, &known.table);
        }
    } else {
        for (old_name, new_name) in stored_names(&live, false).iter().zip(stored_names(&live, true)) {
            script += &rename(old_name, &new_name);
        }
    }
    sql.session.define(&script)?;
    sql.session.execute("DELETE FROM projections WHERE name = $1", &[(&live.name).into()])?;
    save(sql, &live)
}
