//! The stamp that ties a WAL to the main file that it continues.
//!
//! SQLite plays a WAL into whatever file has the right name, so one that is left beside a restored backup corrupts it.
//! A world therefore has a row that changes before and after each checkpoint, and names the value that it had before.
//! The main file's value is then always one that its own WAL names.

use rusqlite::{Connection, OptionalExtension};

pub(crate) const TABLE: &str = "wal_stamp";

/// A file of an older format has no stamp, and its format stands in for the value.
const FIRST_STAMPED_FORMAT: i64 = 2;

/// The value before a stamp that was made anew because somebody had deleted it.
const UNKNOWN: i64 = -1;

/// Marks a stamp in a raw page. It is not valid UTF-8, so no stored text can pass for it.
const MAGIC: [u8; 8] = *b"\xff\0TRNL\0\xff";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stamp {
    /// Drawn at random for each new world, and 0 in a file that has no stamp.
    lineage: i64,
    previous: i64,
    /// Rises by random steps, so that copies which go separate ways do not meet again.
    value: i64,
}

impl Stamp {
    pub(crate) const BYTES: usize = 32;

    /// Stands for a file that no WAL continues, such as one that is no database.
    pub(crate) const FOREIGN: Self = Self { lineage: 0, previous: UNKNOWN, value: i64::MIN };

    /// The stamp in a raw database page, if it holds one. SQLite puts a table's only row at the end of its page.
    pub(crate) fn at_end_of(page: &[u8]) -> Option<Self> {
        let &[MAGIC, lineage, previous, value] = page.last_chunk::<{ Self::BYTES }>()?.as_chunks().0 else {
            return None;
        };
        let [lineage, previous, value] = [lineage, previous, value].map(i64::from_be_bytes);
        Some(Self { lineage, previous, value })
    }

    /// Where in the database's file the stamp's page ends, if it has the table.
    pub(crate) fn end_in_file(connection: &Connection) -> rusqlite::Result<Option<u64>> {
        let select = "SELECT rootpage * page_size FROM sqlite_schema, pragma_page_size WHERE name = ?";
        connection.query_row(select, [TABLE], |row| row.get(0).map(i64::cast_unsigned)).optional()
    }

    /// The stamp of the connection's database, or `None` if its row has been deleted.
    pub(crate) fn read(connection: &Connection) -> rusqlite::Result<Option<Self>> {
        let format = connection.query_row("PRAGMA user_version", [], |row| row.get(0))?;
        if format == 0 || format < FIRST_STAMPED_FORMAT && !connection.table_exists(None::<&str>, TABLE)? {
            return Ok(Some(Self { lineage: 0, previous: UNKNOWN, value: format }));
        }
        stored(connection)
    }

    /// Whether a WAL that holds this stamp may be played into a main file that holds `file`.
    pub(crate) fn continues(self, file: Self) -> bool {
        self == file || self.previous == file.value || self.previous == UNKNOWN
    }

    /// Whether checkpoints can have taken a main file from `earlier` to this. Nothing if only the WAL can tell.
    pub(crate) fn descends_from(self, earlier: Self) -> Option<bool> {
        if earlier.lineage == 0 && self != earlier && self != Self::FOREIGN {
            return None;
        }
        Some(self.lineage == earlier.lineage && self.value >= earlier.value)
    }
}

fn stored(connection: &Connection) -> rusqlite::Result<Option<Stamp>> {
    let mut select = connection.prepare_cached("SELECT CAST(stamp AS BLOB) FROM wal_stamp")?;
    let bytes: Option<Vec<u8>> = select.query_row([], |row| row.get(0)).optional()?;
    Ok(bytes.as_deref().and_then(Stamp::at_end_of))
}

/// Makes the stamp of a world that had `format` until this transaction, unless it has one.
pub(crate) fn create(connection: &Connection, format: i64) -> rusqlite::Result<()> {
    connection.execute_batch("CREATE TABLE IF NOT EXISTS wal_stamp (stamp BLOB NOT NULL) STRICT")?;
    // A dump carries the stamp of another file.
    if format == 0 || stored(connection)?.is_none() {
        begin_lineage(connection, if format < FIRST_STAMPED_FORMAT { format } else { UNKNOWN })?;
    }
    Ok(())
}

/// Gives the stamp its next value, within the connection's transaction.
pub(crate) fn advance(connection: &Connection) -> rusqlite::Result<()> {
    let Some(Stamp { lineage, value, .. }) = stored(connection)? else { return begin_lineage(connection, UNKNOWN) };
    let step = 1 + random(connection)? % (1 << 20);
    store(connection, Stamp { lineage, previous: value, value: value.saturating_add(step) })
}

fn begin_lineage(connection: &Connection, previous: i64) -> rusqlite::Result<()> {
    store(connection, Stamp { lineage: random(connection)?, previous, value: random(connection)? })
}

/// A random number that is above every format number, so that it cannot pass for one, and far enough below `i64::MAX`
/// to rise.
fn random(connection: &Connection) -> rusqlite::Result<i64> {
    connection.prepare_cached("SELECT (1 << 32) + abs(random() >> 2)")?.query_row([], |row| row.get(0))
}

fn store(connection: &Connection, Stamp { lineage, previous, value }: Stamp) -> rusqlite::Result<()> {
    let bytes = [MAGIC, lineage.to_be_bytes(), previous.to_be_bytes(), value.to_be_bytes()];
    let mut replace = connection.prepare_cached("REPLACE INTO wal_stamp (rowid, stamp) VALUES (1, ?)")?;
    replace.execute([bytes.as_flattened()]).map(drop)
}
