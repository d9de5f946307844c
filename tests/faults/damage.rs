//! No stored value makes turnlog panic, overflow or hang.

use std::fs;

use fastrand::Rng;
use rusqlite::{Connection, config::DbConfig};
use serde_json::Value;
use turnlog::{StreamId, World};
use turnlog_tests::{Site, eventually};

use crate::support::{Test, ann_and_bob, examples, repeatable};

const NUMBERS: [i64; 7] = [i64::MIN, -1, 0, 1000, u32::MAX as i64, 1 << 32, i64::MAX];
const TEXTS: [&str; 6] = ["''", "'{}'", "'x/' || char(0) || 'é'", "CAST(x'ff22' AS TEXT)", "'[[[['", "'game/g1'"];

fn past_the_guards(site: &Site) -> Connection {
    let database = site.connect();
    database.set_db_config(DbConfig::SQLITE_DBCONFIG_ENABLE_TRIGGER, false).unwrap();
    database
}

fn strings(database: &Connection, sql: &str) -> Vec<String> {
    database.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Puts an extreme value into one column, in place of one of its values.
fn spoil_a_column(database: &Connection, dice: &mut Rng) -> String {
    let columns = "SELECT t.name || ' ' || c.name || ' ' || c.type FROM sqlite_schema t, pragma_table_info(t.name) c \
                   WHERE t.type = 'table' ORDER BY t.name, c.cid";
    let column = dice.choice(strings(database, columns)).unwrap();
    let [table, column, column_type] = Vec::from_iter(column.split(' '))[..] else { panic!("{column}") };
    let value = match column_type {
        "INTEGER" => dice.choice(NUMBERS).unwrap().to_string(),
        "TEXT" => dice.choice(TEXTS).unwrap().to_owned(),
        _ => "x'00'".to_owned(),
    };
    let some =
        format!(r#"SELECT "{column}" FROM {table} LIMIT 1 OFFSET {} % (SELECT count(*) FROM {table})"#, dice.u16(..));
    format!(r#"UPDATE OR IGNORE {table} SET "{column}" = {value} WHERE "{column}" IS ({some})"#)
}

/// Gives the numbers in every event extreme values that their types still take, where they do.
fn spoil_the_events(database: &Connection, dice: &mut Rng) -> String {
    let numbers = "SELECT DISTINCT events.type || ' ' || fullkey FROM events, json_tree(data) \
                   WHERE json_tree.type = 'integer' ORDER BY 1";
    let number = dice.choice(strings(database, numbers)).unwrap();
    let (event_type, path) = number.split_once(' ').unwrap();
    let value = dice.choice([0, u32::MAX.into(), u32::MAX.into(), u64::MAX]).unwrap();
    format!(
        "UPDATE events SET data = json_replace(data, '{path}', json('{value}')) WHERE type = '{event_type}';
         DELETE FROM snapshots"
    )
}

/// Whatever comes of each call. A panic that turnlog has contained shows there too.
async fn use_everything(world: &World, streams: &[StreamId], rest: &[&str]) -> String {
    let mut outcomes = String::new();
    let mut note = |outcome: &dyn std::fmt::Debug| outcomes += &format!("{outcome:?}\n");
    for command in rest {
        note(&world.submit_json(command).await.err());
    }
    for stream in streams {
        note(&world.state_json(stream.clone()).await.err());
    }
    for table in world.catalog().tables() {
        note(&world.query_table(table.name).await.err());
    }
    note(&(world.list("game").await.err(), world.projections().await, world.export(Vec::new()).await.err()));
    note(&(world.audit().await, world.rebuild_all().await, world.close().await));
    outcomes
}

#[tokio::test]
async fn no_stored_value_leads_to_a_panic_or_a_hang() -> Test {
    let rounds = std::env::var("TURNLOG_TEST_DAMAGE_ROUNDS").map_or(Ok(10), |rounds| rounds.parse())?;
    // Each script is played to its middle, so that the rest of it is decided on what was damaged.
    let scripts = Vec::from_iter(examples());
    let rule_set = |command: &str| match serde_json::from_str::<Value>(command).unwrap()["type"].as_str().unwrap() {
        name if name.starts_with("game") => 0,
        name if name.starts_with("character") || name.starts_with("object") => 1,
        _ => 2,
    };
    let halves = scripts
        .chunk_by(|one, next| rule_set(one) == rule_set(next))
        .map(|script| script.split_at(script.len() * 2 / 5));
    let (played, rest): (Vec<_>, Vec<_>) = halves.unzip();

    let (original, mut streams) = (Site::file(), Vec::new());
    let world = original.open_with(repeatable().snapshot_every(4)).await;
    for command in played.concat() {
        streams.extend(world.submit_json(command).await?.events().iter().map(|event| event.stream().clone()));
    }
    world.close().await?;
    streams.sort();
    streams.dedup();

    for seed in 0..rounds {
        let (site, mut dice) = (Site::file(), Rng::with_seed(seed));
        fs::copy(original.path(), site.path())?;
        let database = past_the_guards(&site);
        let change = if dice.bool() { spoil_a_column } else { spoil_the_events }(&database, &mut dice);
        println!("seed {seed}: {change}");
        let _ = database
            .execute_batch(&change)
            .inspect_err(|error| assert!(error.to_string().contains("mismatch"), "{error}"));
        drop(database);

        let world = site.open_with(repeatable()).await;
        let outcomes = eventually(use_everything(&world, &streams, &rest.concat())).await;
        assert_eq!(outcomes.lines().find(|outcome| outcome.contains("panicked")), None, "{change}");
    }
    Ok(())
}

#[tokio::test]
async fn an_event_in_a_stream_of_another_kind_does_not_make_a_read_model_build_without_end() -> Test {
    let site = Site::file();
    let (world, _) = ann_and_bob(&site, Site::builder()).await;
    past_the_guards(&site).execute_batch("UPDATE events SET stream = 'game/g1' WHERE position = 1")?;
    eventually(world.rebuild::<turnlog::History>()).await?;
    assert_eq!(world.query_table("history").await?.len(), 2);
    Ok(())
}
