//! Removes tables without holding the lock for long. `DROP TABLE` reads every page of a table, so a large one is only
//! renamed, and then emptied a little at a time.

use rusqlite::{Connection, OptionalExtension};

const PREFIX: &str = "discarded_by_turnlog_";

/// A table of up to this many rows is dropped at once.
const FEW_ROWS: u64 = 5000;

/// The statement after which nothing has the name `table`, which must be an identifier.
pub(crate) fn removal(connection: &Connection, table: &str) -> rusqlite::Result<String> {
    let find = "SELECT type, lower(hex(randomblob(8))) FROM sqlite_schema \
                WHERE name = ?1 COLLATE NOCASE AND type IN ('table', 'view')";
    let found = connection.query_row(find, [table], |row| <(String, String)>::try_from(row)).optional()?;
    let Some((object_type, random)) = found else { return Ok(String::new()) };
    if object_type == "table"
        && connection.prepare(&format!("SELECT 1 FROM {table} LIMIT 1 OFFSET {FEW_ROWS}"))?.exists([])?
    {
        return Ok(format!("ALTER TABLE {table} RENAME TO {PREFIX}{random};"));
    }
    Ok(format!("DROP {object_type} {table};"))
}

/// The name of a table that has yet to be swept.
pub(crate) fn first(connection: &Connection) -> rusqlite::Result<Option<String>> {
    let find = format!("SELECT name FROM sqlite_schema WHERE type = 'table' AND name GLOB '{PREFIX}*'");
    connection.prepare_cached(&find)?.query_row([], |row| row.get(0)).optional()
}

/// Drops one index, or deletes `rows` rows, or drops a table that has fewer. The indexes go first, since each deleted
/// row would cost a page in each of them.
pub(crate) fn sweep(connection: &Connection, rows: u64) -> rusqlite::Result<()> {
    let Some(table) = first(connection)? else { return Ok(()) };
    let quoted_names = |from: &str| -> rusqlite::Result<Vec<String>> {
        let mut select = connection.prepare_cached(&format!(r#"SELECT format('"%w"', name) FROM {from}"#))?;
        select.query_map([&table], |row| row.get(0))?.collect()
    };
    if let Some(index) = quoted_names("pragma_index_list(?1) WHERE origin = 'c'")?.first() {
        return connection.execute_batch(&format!("DROP INDEX {index}"));
    }
    let key = quoted_names("pragma_table_info(?1) WHERE pk > 0 ORDER BY pk")?.join(", ");
    let (key, table) = (if key.is_empty() { "rowid" } else { &key }, table.replace('"', "\"\""));
    let last = format!(r#"SELECT {key} FROM "{table}" ORDER BY {key} LIMIT 1 OFFSET {}"#, rows.saturating_sub(1));
    if connection.execute(&format!(r#"DELETE FROM "{table}" WHERE ({key}) <= ({last})"#), [])? == 0 {
        connection.execute_batch(&format!(r#"DROP TABLE "{table}""#))?;
    }
    Ok(())
}
