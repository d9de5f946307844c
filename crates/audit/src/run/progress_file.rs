//! What a resumed audit keeps of the entries that it has checked. It is an SQLite file, so that only the streams and keys
//! that new entries name are read.

use std::{collections::BTreeMap, fmt::Display, fs::OpenOptions, io, path::Path};

use rusqlite::{Connection, OptionalExtension};
use turnlog_core::{Hash, Head, Invalid, Position, StreamId, Version};
use turnlog_engine::Error;
use turnlog_runtime::{Folded, Registry, Snapshot};

/// "TRNA".
const APPLICATION_ID: i64 = 0x5452_4E41;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS progress (head TEXT NOT NULL, terms TEXT NOT NULL, rules TEXT NOT NULL);
    CREATE TABLE IF NOT EXISTS keys (key TEXT PRIMARY KEY, position INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE IF NOT EXISTS states (
        stream TEXT PRIMARY KEY, version INTEGER NOT NULL, position INTEGER NOT NULL, checksum BLOB NOT NULL, state TEXT NOT NULL
    );";

/// All that is written to it is one transaction, which counts only once it is [saved](ProgressFile::save).
pub(super) struct ProgressFile {
    connection: Connection,
    name: String,
}

/// Where the last clean audit ended.
#[derive(Default)]
pub(super) struct LastAudit {
    pub(super) head: Head,
    /// What it checked, and by which folds. Progress under other terms is of no use.
    pub(super) terms: String,
    /// Each rule set's last version.
    pub(super) rules: BTreeMap<String, u32>,
}

impl ProgressFile {
    /// Makes the file if there is none, and leaves any other kind of file as it is.
    pub(super) fn open(path: &Path) -> Result<Self, Error> {
        let name = path.display().to_string();
        let mut options = OpenOptions::new();
        // It holds states, with their secrets.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        match options.write(true).create_new(true).open(path) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => return Err(failure(&name, cause)),
            _ => {}
        }
        let connection = Connection::open(std::path::absolute(path)?).map_err(|cause| failure(&name, cause))?;
        let marks = "SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id";
        match connection.query_row(marks, [], |row| <(i64, i64)>::try_from(row)) {
            Ok((APPLICATION_ID, _) | (0, 0)) => {}
            Err(cause) if cause.sqlite_error_code() != Some(rusqlite::ErrorCode::NotADatabase) => {
                return Err(failure(&name, cause));
            }
            _ => {
                return Err(
                    Invalid::new(format!("{name} is not the progress of an audit, and was left as it is")).into()
                );
            }
        }
        let file = Self { connection, name };
        let begin =
            format!("PRAGMA cache_size = -65536; BEGIN IMMEDIATE; PRAGMA application_id = {APPLICATION_ID}; {SCHEMA}");
        file.explain(file.connection.execute_batch(&begin))?;
        Ok(file)
    }

    pub(super) fn progress(&self) -> Result<LastAudit, Error> {
        let row = self
            .connection
            .query_row("SELECT head, terms, rules FROM progress", [], |row| <(String, String, String)>::try_from(row));
        let Some((head, terms, rules)) = self.explain(row.optional())? else { return Ok(LastAudit::default()) };
        Ok(LastAudit { head: self.explain(head.parse())?, terms, rules: self.explain(serde_json::from_str(&rules))? })
    }

    pub(super) fn forget_all(&self) -> Result<(), Error> {
        self.explain(self.connection.execute_batch("DELETE FROM keys; DELETE FROM states"))
    }

    /// Takes note of a key, and gives the entry that had it before, if there is one.
    pub(super) fn note_key(&self, key: &str, position: Position) -> Result<Option<Position>, Error> {
        let note = "INSERT INTO keys VALUES (?1, ?2) ON CONFLICT DO UPDATE SET position = position RETURNING position";
        let first = self
            .connection
            .prepare_cached(note)
            .and_then(|mut note| note.query_row((key, signed(position.get())), |row| row.get(0)));
        let first = Position::new(i64::cast_unsigned(self.explain(first)?));
        Ok((first != position).then_some(first))
    }

    pub(super) fn version(&self, stream: &StreamId) -> Result<Option<Version>, Error> {
        let select = self.connection.prepare_cached("SELECT version FROM states WHERE stream = ?1");
        let version = select.and_then(|mut select| select.query_row([stream.as_str()], |row| row.get(0)).optional());
        Ok(self.explain(version)?.map(|version: i64| version.cast_unsigned().into()))
    }

    pub(super) fn state(&self, stream: &StreamId, registry: &Registry) -> Result<Folded, Error> {
        let select =
            self.connection.prepare_cached("SELECT version, position, checksum, state FROM states WHERE stream = ?1");
        let row = select.and_then(|mut select| {
            select.query_row([stream.as_str()], |row| <(i64, i64, [u8; 32], String)>::try_from(row)).optional()
        });
        let Some((version, position, checksum, state)) = self.explain(row)? else { return Ok(Folded::default()) };
        let snapshot = Snapshot {
            stream: stream.clone(),
            version: version.cast_unsigned().into(),
            position: position.cast_unsigned().into(),
            state_version: registry.kind(stream.kind()).map_or(0, |kind| kind.state_version),
            state,
            checksum: Hash::from(checksum),
        };
        let damaged =
            || failure(&self.name, format!("its state of {stream} is damaged; delete the file to begin again"));
        Folded::restore(registry, &snapshot).ok_or_else(damaged)
    }

    pub(super) fn put_state(&self, stream: &StreamId, folded: &Folded, registry: &Registry) -> Result<(), Error> {
        let Some(Snapshot { version, position, state, checksum, .. }) = folded.snapshot(registry, stream) else {
            return Err(Error::Defect(format!(
                "the state of {stream} cannot be serialized, so no audit can resume after it"
            )));
        };
        let row = (stream.as_str(), signed(version.get()), signed(position.get()), checksum.as_bytes(), state);
        let put = self.connection.prepare_cached("INSERT OR REPLACE INTO states VALUES (?1, ?2, ?3, ?4, ?5)");
        self.explain(put.and_then(|mut put| put.execute(row))).map(drop)
    }

    pub(super) fn save(&self, LastAudit { head, terms, rules }: &LastAudit) -> Result<(), Error> {
        let row = (head.to_string(), terms, self.explain(serde_json::to_string(rules))?);
        self.explain(self.connection.execute("DELETE FROM progress", []))?;
        self.explain(self.connection.execute("INSERT INTO progress VALUES (?1, ?2, ?3)", row))?;
        self.explain(self.connection.execute_batch("COMMIT"))
    }

    fn explain<T>(&self, result: Result<T, impl Display>) -> Result<T, Error> {
        result.map_err(|cause| failure(&self.name, cause))
    }
}

fn signed(number: u64) -> i64 {
    number.cast_signed()
}

fn failure(name: &str, cause: impl Display) -> Error {
    io::Error::other(format!("the audit's progress in {name} cannot be used: {cause}")).into()
}
