//! A table with a row for each event, stored without what the log already holds.
//!
//! The table's name belongs to an SQL view, which joins `events` to a table of *extras*. Those are kept in the order of
//! the log, so writing them touches no page but the last, and a stream's rows are found through the log's own index.

use std::collections::HashMap;

use turnlog_core::{Column, Table};
use turnlog_runtime::{
    CellRef, RowChanges,
    store::{Stored, TimedEvent},
};

use crate::{
    database::{Dialect, Insert},
    transaction::Sql,
    value::{SqlType, Value},
};

/// The columns that name a row's event. They are not among the extras.
const PLACE: [&str; 3] = ["position", "stream", "version"];

/// The columns that mostly repeat the log, and how to read each from it. Where one does, its extra is [`AS_LOGGED`].
/// They do not always: `data` lacks the event's secrets, and is in today's schema.
const REPEATED: [(&str, &str); 3] = [
    ("time", "(SELECT time FROM entries WHERE entries.position = events.position)"),
    ("type", "events.type"),
    ("data", "events.data"),
];

/// No JSON is empty, so this never stands for data that must differ from the log's. NULL would.
const AS_LOGGED: &str = "";

/// The table that holds the extras of the view `view`.
pub(crate) fn table_name(view: &str) -> String {
    format!("extras_{view}")
}

fn extras(table: &Table) -> impl Iterator<Item = &'static Column> {
    table.columns.iter().filter(|column| !PLACE.contains(&column.name))
}

pub(crate) fn definition(dialect: &Dialect, view: &str, table: &Table) -> String {
    let (name, Dialect { integer, table_options, .. }) = (table_name(view), dialect);
    let columns: String = extras(table).map(|column| dialect.column_definition(column)).collect();
    format!(
        "CREATE TABLE {name} (position {integer}, ordinal {integer}, {columns}PRIMARY KEY (position, ordinal)) \
         {table_options};{}",
        view_definition(view, table)
    )
}

/// The view, with triggers through which plain SQL can change and delete its rows like those of any read model.
pub(crate) fn view_definition(view: &str, table: &Table) -> String {
    let source = |&Column { name, .. }: &Column| match REPEATED.iter().find(|(repeated, _)| *repeated == name) {
        Some((_, logged)) => format!("iif(extras.{name} = '{AS_LOGGED}', {logged}, extras.{name}) AS {name}"),
        None if PLACE.contains(&name) => format!("events.{name} AS {name}"),
        None => format!(r#"extras."{name}" AS "{name}""#),
    };
    let columns = table.columns.iter().map(source).collect::<Vec<_>>().join(", ");
    let changes = extras(table).map(|Column { name, .. }| format!(r#""{name}" = NEW."{name}""#));
    let (name, changes) = (table_name(view), changes.collect::<Vec<_>>().join(", "));
    let of_the_row = "position = OLD.position AND ordinal IN \
        (SELECT ordinal FROM events WHERE stream = OLD.stream AND version = OLD.version)";
    format!(
        "CREATE VIEW {view} AS SELECT {columns} FROM events CROSS JOIN {name} AS extras USING (position, ordinal);
         CREATE TRIGGER delete_{view} INSTEAD OF DELETE ON {view} BEGIN DELETE FROM {name} WHERE {of_the_row}; END;
         CREATE TRIGGER update_{view} INSTEAD OF UPDATE ON {view}
         BEGIN UPDATE {name} SET {changes} WHERE {of_the_row}; END;"
    )
}

/// Stores the rows that `changes` has put for `events`.
pub(crate) fn insert(sql: &Sql<'_>, view: &str, changes: &RowChanges, events: &[TimedEvent]) -> Stored<()> {
    let table = &changes.table;
    let cells: Vec<_> = changes.rows().flat_map(|row| row.cells()).collect();
    let number_of = |name: &str| table.columns.iter().position(|column| column.name == name);
    let place = PLACE.map(number_of);
    let mut rows = HashMap::new();
    for row in cells.chunks(table.columns.len().max(1)) {
        if let [Some(CellRef::Integer(position)), Some(CellRef::Text(stream)), Some(CellRef::Integer(version))] =
            place.map(|number| row.get(number?).copied())
        {
            rows.insert((position, stream, version), row);
        }
    }

    let repeats = |column: &Column| REPEATED.iter().position(|(name, _)| *name == column.name);
    let sources: Vec<_> = extras(table).map(|column| (number_of(column.name), repeats(column))).collect();
    let mut values = Vec::with_capacity(rows.len() * (2 + sources.len()));
    for TimedEvent { position, ordinal, time, event } in events {
        let place = (position.get().cast_signed(), event.stream.as_str(), event.version.get().cast_signed());
        let Some(row) = rows.get(&place) else { continue };
        let logged: [Value<'_>; REPEATED.len()] = [time, &event.event_type, &event.data].map(Value::from);
        values.extend([Value::from(*position), Value::from(*ordinal)]);
        for &(number, repeated) in &sources {
            let value = number.and_then(|number| row.get(number)).map_or(Value::Null, |&cell| cell.into());
            let is_as_logged = repeated.and_then(|repeated| logged.get(repeated)) == Some(&value);
            values.push(if is_as_logged { Value::Text(AS_LOGGED) } else { value });
        }
    }
    let mut columns = vec![("position", SqlType::Integer), ("ordinal", SqlType::Integer)];
    columns.extend(extras(table).map(|column| (column.name, column.column_type.into())));
    let replacing = &["position", "ordinal"];
    sql.session.insert(&Insert { table: &table_name(view), columns: &columns, replacing, values: &values })
}
