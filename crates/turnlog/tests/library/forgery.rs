//! A small world, and somebody with write access to its file.

use std::{error::Error, fs, io::Cursor, path::Path};

use rusqlite::{Connection, config::DbConfig};
use turnlog::{AuditReport, FaultKind, Hash, Head, Position, World, WorldBuilder};

use crate::support::{Clock, Scratch};

pub(crate) type Outcome<T> = Result<T, Box<dyn Error>>;

/// Entries 1 to 4 are a game, 5 to 8 a fight, and 9 is another game.
pub(crate) const SCRIPT: &str = r#"
    {"type":"game.start","game":"g","key":"first","actor":"lobby","meta":{"room":7}}
    {"type":"game.add_survivor","game":"g","survivor":"Zoë","key":"second"}
    {"type":"game.kill_zombie","game":"g","survivor":"Zoë","count":3}
    {"type":"game.kill_zombie","game":"g","survivor":"Zoë","count":1}
    {"type":"character.create","character":"ann"}
    {"type":"character.create","character":"bob"}
    {"type":"character.attack","attacker":"ann","target":"bob","damage":100}
    {"type":"character.attack","attacker":"ann","target":"bob","damage":50}
    {"type":"game.start","game":"h"}"#;

pub(crate) fn built_in() -> WorldBuilder {
    Clock::new().builder().snapshot_every(2).catch_up_every(None)
}

pub(crate) async fn play(world: &World, script: &str) -> Outcome<()> {
    for command in world.catalog().script(script.as_bytes()) {
        world.submit_parsed(command??).await?;
    }
    Ok(())
}

pub(crate) async fn export_of(world: &World) -> Outcome<String> {
    Ok(String::from_utf8(world.export(Vec::new()).await?)?)
}

pub(crate) fn reader(bytes: impl Into<Vec<u8>>) -> Cursor<Vec<u8>> {
    Cursor::new(bytes.into())
}

/// Each fault's kind and position, in the report's order. No position is 0.
pub(crate) fn faults(report: &AuditReport) -> Vec<(FaultKind, u64)> {
    report.faults.iter().map(|fault| (fault.kind, fault.position.map_or(0, Position::get))).collect()
}

/// The export's lines with their hashes done anew, as the format says.
pub(crate) fn rechained(export: &str) -> String {
    let mut hash = Hash::default();
    let entries = export.lines().filter_map(|line| line.split_once(r#","entry":"#)?.1.strip_suffix('}'));
    let line = |entry: &str| {
        hash = Hash::of(&[hash.as_bytes(), entry.as_bytes()]);
        format!("{{\"hash\":\"{hash}\",\"entry\":{entry}}}\n")
    };
    entries.map(line).collect()
}

/// A closed world, and its head from before anybody changed it.
pub(crate) struct Victim {
    pub(crate) scratch: Scratch,
    pub(crate) head: Head,
}

impl Victim {
    pub(crate) async fn new() -> Outcome<Self> {
        Self::playing(SCRIPT).await
    }

    pub(crate) async fn playing(script: &str) -> Outcome<Self> {
        let scratch = Scratch::new()?;
        let world = built_in().open(&scratch.path).await?;
        play(&world, script).await?;
        let head = world.head().await?;
        world.close().await?;
        Ok(Self { scratch, head })
    }

    pub(crate) fn copy(&self) -> Outcome<Self> {
        let scratch = Scratch::new()?;
        fs::copy(&self.scratch.path, &scratch.path)?;
        Ok(Self { scratch, head: self.head })
    }

    /// A copy on which `sql` has been run.
    pub(crate) fn edited(&self, sql: &str) -> Outcome<Self> {
        let copy = self.copy()?;
        past_the_guards(&copy.scratch.path)?.execute_batch(sql)?;
        Ok(copy)
    }

    /// A copy on which `sql` has been run, and whose hashes were then redone.
    pub(crate) fn forged(&self, sql: &str) -> Outcome<Self> {
        let copy = self.edited(sql)?;
        rehash(&past_the_guards(&copy.scratch.path)?)?;
        Ok(copy)
    }

    pub(crate) async fn open(&self) -> Outcome<World> {
        Ok(built_in().open_existing(&self.scratch.path).await?)
    }

    pub(crate) async fn read_only(&self) -> Outcome<World> {
        Ok(built_in().open_read_only(&self.scratch.path).await?)
    }

    pub(crate) async fn audit(&self) -> Outcome<AuditReport> {
        Ok(self.read_only().await?.audit().await?)
    }

    pub(crate) async fn audit_log(&self) -> Outcome<AuditReport> {
        Ok(self.read_only().await?.audit().skip_derived().await?)
    }
}

/// A connection that ignores the triggers, so that they stay in place and give nothing away.
pub(crate) fn past_the_guards(path: &Path) -> rusqlite::Result<Connection> {
    let connection = Connection::open(path)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false)?;
    connection.execute_batch("PRAGMA synchronous = OFF")?;
    Ok(connection)
}

/// Puts each entry's JSON together without turnlog's help.
const ENTRIES: &str = r#"
    SELECT position, '{"position":' || position || ',"time":' || json_quote(time)
        || iif(actor IS NULL, '', ',"actor":' || json_quote(actor))
        || coalesce(',"caller":' || caller, '')
        || iif(key IS NULL, '', ',"key":' || json_quote(key))
        || coalesce(',"meta":' || meta, '')
        || iif(seed IS NULL, '', ',"seed":' || json_quote(seed))
        || ',"rules":' || rules || ',"command":' || command || ',"events":[' || coalesce((
            SELECT group_concat('{"stream":' || json_quote(stream) || ',"version":' || version || ',"type":'
                || json_quote(type) || ',"schema":' || schema || ',"data":' || data || '}', ',' ORDER BY ordinal)
            FROM events WHERE events.position = entries.position
        ), '') || ']}'
    FROM entries WHERE position > 0 ORDER BY position"#;

pub(crate) fn rehash(connection: &Connection) -> rusqlite::Result<()> {
    let mut select = connection.prepare(ENTRIES)?;
    let entries: Vec<(i64, String)> = select.query_map([], |row| row.try_into())?.collect::<Result<_, _>>()?;
    let (transaction, mut hash) = (connection.unchecked_transaction()?, Hash::default());
    for (position, json) in entries {
        hash = Hash::of(&[hash.as_bytes(), json.as_bytes()]);
        transaction
            .prepare_cached("UPDATE entries SET hash = ?1 WHERE position = ?2")?
            .execute((hash.as_bytes(), position))?;
    }
    transaction.commit()
}
