//! Keeps on disk what an audit must remember of each stream, since a world's streams need not fit in memory.

use std::{cell::OnceCell, io, iter};

use rusqlite::{Connection, OptionalExtension, Params};
use turnlog_core::{Hash, StreamId};
use turnlog_runtime::Snapshot;

const PAGE_ROWS: u32 = 256;

/// Texts by key, in a temporary database that is made when the first is put. SQLite keeps a small one in memory, and
/// deletes the file of a large one however the process ends.
///
/// After a failure its answers are of no use, so ask [`Shelf::ensure_intact`] before reporting what rests on them.
#[derive(Default)]
pub(crate) struct Shelf {
    connection: Option<Connection>,
    failure: OnceCell<String>,
}

impl Shelf {
    /// Whether nothing has ever been put.
    pub(crate) fn is_unused(&self) -> bool {
        self.connection.is_none()
    }

    pub(crate) fn put(&mut self, key: &str, text: &str) {
        if self.connection.is_none() {
            self.connection = self.note(create());
        }
        self.change("INSERT OR FAIL INTO shelf VALUES (?1, ?2) ON CONFLICT DO UPDATE SET text = ?2", [key, text]);
    }

    pub(crate) fn get(&self, key: &str) -> Option<String> {
        self.run(|connection| {
            let mut select = connection.prepare_cached("SELECT text FROM shelf WHERE key = ?1")?;
            select.query_row([key], |row| row.get(0)).optional()
        })?
    }

    pub(crate) fn take(&mut self, key: &str) -> Option<String> {
        let text = self.get(key)?;
        self.change("DELETE FROM shelf WHERE key = ?1", [key]);
        Some(text)
    }

    /// Each key with its text, in the order in which the keys were first put.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (String, String)> {
        let mut after = 0;
        let next_page = move || {
            let page: Vec<(i64, String, String)> = self.run(|connection| {
                let select = "SELECT rowid, key, text FROM shelf WHERE rowid > ?1 ORDER BY rowid LIMIT ?2";
                connection.prepare_cached(select)?.query_map((after, PAGE_ROWS), |row| row.try_into())?.collect()
            })?;
            after = page.last()?.0;
            Some(page)
        };
        iter::from_fn(next_page).flatten().map(|(_, key, text)| (key, text))
    }

    pub(crate) fn ensure_intact(&self) -> io::Result<()> {
        let Some(cause) = self.failure.get() else { return Ok(()) };
        Err(io::Error::other(format!("the audit cannot use a temporary file, whose folder TMPDIR names: {cause}")))
    }

    fn change(&self, sql: &str, parameters: impl Params) {
        self.run(|connection| connection.prepare_cached(sql)?.execute(parameters));
    }

    fn run<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Option<T> {
        self.note(work(self.connection.as_ref()?))
    }

    fn note<T>(&self, result: rusqlite::Result<T>) -> Option<T> {
        result.map_err(|cause| self.failure.set(cause.to_string())).ok()
    }
}

fn create() -> rusqlite::Result<Connection> {
    let connection = Connection::open("")?;
    connection.execute_batch(
        "PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000;
         CREATE TABLE shelf (key TEXT NOT NULL UNIQUE, text TEXT NOT NULL); BEGIN",
    )?;
    Ok(connection)
}

/// A snapshot as one text.
pub(crate) fn pack(Snapshot { stream, version, position, state_version, state, checksum }: &Snapshot) -> String {
    let label = (stream.as_str(), version.get(), position.get(), state_version, checksum);
    format!("{}\n{state}", serde_json::to_string(&label).unwrap_or_default())
}

pub(crate) fn unpack(text: &str) -> Option<Snapshot> {
    let (label, state) = text.split_once('\n')?;
    let (stream, version, position, state_version, checksum): (String, u64, u64, u32, Hash) =
        serde_json::from_str(label).ok()?;
    let (stream, state) = (StreamId::from_stored(&stream), state.to_owned());
    Some(Snapshot { stream, version: version.into(), position: position.into(), state_version, state, checksum })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_put_comes_back_once_and_a_failure_is_not_lost() {
        let mut shelf = Shelf::default();
        for number in (0..600).chain([7]) {
            shelf.put(&format!("key\0{number}"), &shelf.get("key\u{0}7").map_or(number, |_| -number).to_string());
        }
        assert_eq!((shelf.take("key\u{0}7").as_deref(), shelf.get("key\u{0}7")), (Some("-7"), None));
        assert_eq!(shelf.iter().count(), 599);
        shelf.ensure_intact().unwrap();

        shelf.change("DROP TABLE shelf", []);
        assert_eq!(shelf.get("key\u{0}1"), None);
        assert!(shelf.ensure_intact().is_err());
    }
}
