//! What the forger does. The guards stay in place, and give nothing away.

use fastrand::Rng;
use rusqlite::config::DbConfig;
use turnlog::{
    Head, SigningKey, World, WorldBuilder,
    character::{self, Create},
};
use turnlog_runtime::export::lines;

use crate::{Site, checks::PATIENCE};

/// The forger's key goes by the host's name too.
pub(super) const NAME: &str = "example.org/arena";

/// What the host and the forger both run.
pub(super) fn program() -> WorldBuilder {
    World::builder().rules::<character::Rules>().catch_up_every(None).storage_timeout(PATIENCE)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Forgery {
    AppendLegalEntries,
    AppendAndStretchASeal,
    AppendAsInAFork,
    AppendWithAnotherKey,
    ReplaceTheEnd,
    ChangeAnActor,
    ChangeACaller,
    ChangeAKeyMetaOrTime,
    EditWithoutNewHashes,
    EditAndAdoptWithAnotherKey,
    MoveASeal,
    RemoveSeals,
    CutOffTheEnd,
}

impl Forgery {
    pub(super) const ALL: [Self; 13] = [
        Self::AppendLegalEntries,
        Self::AppendAndStretchASeal,
        Self::AppendAsInAFork,
        Self::AppendWithAnotherKey,
        Self::ReplaceTheEnd,
        Self::ChangeAnActor,
        Self::ChangeACaller,
        Self::ChangeAKeyMetaOrTime,
        Self::EditWithoutNewHashes,
        Self::EditAndAdoptWithAnotherKey,
        Self::MoveASeal,
        Self::RemoveSeals,
        Self::CutOffTheEnd,
    ];

    /// The log has at least `entries` entries, and five seals.
    pub(super) async fn make(self, site: &Site, entries: u64, dice: &mut Rng) {
        let at = dice.u64(1..=entries);
        let edit = |assignment: &str| forge(site, &format!("UPDATE entries SET {assignment} WHERE position = {at}"));
        let cut = |tables: &[&str], from: u64| {
            for table in tables {
                forge(site, &format!("DELETE FROM {table} WHERE position >= {from}"));
            }
        };
        match self {
            Self::AppendLegalEntries | Self::AppendAndStretchASeal => play_unsealed(site, dice).await,
            Self::AppendAsInAFork => {
                forge(site, "INSERT INTO seals SELECT max(position), 'fork', max(position), '' FROM seals");
                play(site, program(), dice).await;
            }
            Self::AppendWithAnotherKey => play(site, with_another_key(), dice).await,
            Self::ReplaceTheEnd => {
                cut(&["entries", "events"], at);
                if dice.bool() {
                    cut(&["seals"], at);
                }
                play_unsealed(site, dice).await;
            }
            Self::ChangeAnActor => edit("actor = 'eve'"),
            Self::ChangeACaller => edit(r#"caller = '{"player":"eve"}'"#),
            Self::ChangeAKeyMetaOrTime => {
                edit(dice.choice(["key = 'k'", "meta = '{}'", "time = '2001-01-01T00:00:00.000000Z'"]).unwrap());
            }
            Self::EditWithoutNewHashes => return edit("actor = 'eve'"),
            Self::EditAndAdoptWithAnotherKey => {
                edit("actor = 'eve'");
                let head = redo_hashes(site).await;
                cut(&["seals"], 0);
                with_another_key().adopt(site.location(), head).await.unwrap().close().await.unwrap();
            }
            Self::MoveASeal => {
                let [one, other] = [dice.u64(0..2), dice.u64(2..5)].map(|n| format!("{NTH_SEAL} {n})"));
                let moves = [
                    format!("UPDATE seals SET signature = (SELECT signature FROM seals WHERE {one}) WHERE {other}"),
                    format!("UPDATE seals SET signature = (SELECT signature FROM seals WHERE {other}) WHERE {one}"),
                    format!("UPDATE seals SET after = after - 1 WHERE {other}"),
                    format!("UPDATE seals SET after = after + 1 WHERE {other}"),
                    format!("UPDATE OR REPLACE seals SET position = position + 1, after = after + 1 WHERE {other}"),
                    format!("UPDATE seals SET kind = 'adoption', after = 0 WHERE {other}"),
                    format!("UPDATE seals SET kind = 'fork' WHERE {other}"),
                ];
                forge(site, dice.choice(&moves).unwrap());
            }
            Self::RemoveSeals => {
                let some =
                    ["true".to_owned(), format!("position >= {at}"), format!("after < {at} AND position >= {at}")];
                forge(site, &format!("DELETE FROM seals WHERE {}", dice.choice(&some).unwrap()));
            }
            Self::CutOffTheEnd => cut(&["entries", "events", "seals"], at),
        }
        if matches!(self, Self::ChangeAnActor | Self::ChangeACaller | Self::ChangeAKeyMetaOrTime) {
            redo_hashes(site).await;
        }
    }

    /// What it does once the host has gone on.
    pub(super) fn follow_up(self, site: &Site) {
        if self == Self::AppendAndStretchASeal {
            let earlier =
                "SELECT coalesce(max(position), 0) FROM seals AS earlier WHERE earlier.position < seals.position";
            forge(site, &format!("UPDATE seals SET after = ({earlier})"));
        }
    }
}

const NTH_SEAL: &str = "position = (SELECT position FROM seals ORDER BY position LIMIT 1 OFFSET";

fn with_another_key() -> WorldBuilder {
    program().key(SigningKey::generate(NAME).unwrap())
}

fn forge(site: &Site, sql: &str) {
    let connection = site.connect();
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false).unwrap();
    connection.execute_batch(&format!("PRAGMA synchronous = OFF; BEGIN; {sql}; COMMIT")).unwrap();
}

async fn play(site: &Site, program: WorldBuilder, dice: &mut Rng) {
    let world = site.open_with(program).await;
    for number in 0..dice.u32(1..4) {
        world.submit(Create::new(format!("forged {number}")).unwrap()).await.unwrap();
    }
    let _ = world.close().await;
}

/// The program writes without a key while the seals are put aside.
async fn play_unsealed(site: &Site, dice: &mut Rng) {
    forge(site, "CREATE TABLE aside AS SELECT * FROM seals; DELETE FROM seals");
    play(site, program(), dice).await;
    forge(site, "INSERT INTO seals SELECT * FROM aside; DROP TABLE aside");
}

async fn redo_hashes(site: &Site) -> Head {
    let world = program().open_read_only(site.location()).await.unwrap();
    let export = world.export(Vec::new()).await.unwrap();
    world.close().await.unwrap();
    let (mut head, mut updates) = (Head::default(), Vec::new());
    for line in lines(export.as_slice()) {
        let entry = line.unwrap().unwrap().entry;
        let hash = entry.hash_after(head.hash(), &mut String::new());
        updates.push(format!("UPDATE entries SET hash = x'{hash}' WHERE position = {}", entry.position));
        head = Head::new(entry.position, hash);
    }
    forge(site, &updates.join(";"));
    head
}
