//! A world and its export in each format that was ever released.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    path::{Path, PathBuf},
};

use serde_json::{Value, json};
use turnlog::{Caller, Id, KeptHead, Location, MatchReceipt, SigningKey, TrustedKey, World, duel::Duel};

use super::{every_type, folder};
use crate::{
    forgery::{Outcome, built_in, export_of, play, reader},
    support::{Clock, Scratch, Test, eventually},
};

fn formats() -> Outcome<Vec<PathBuf>> {
    let mut folders = fs::read_dir(folder())?.map(|item| Ok(item?.path())).collect::<Outcome<Vec<_>>>()?;
    folders.retain(|path| path.is_dir());
    assert!(!folders.is_empty());
    Ok(folders)
}

async fn todays_folder() -> Outcome<PathBuf> {
    let scratch = Scratch::new()?;
    World::open(&scratch.path).await?.close().await?;
    let format: u32 =
        rusqlite::Connection::open(&scratch.path)?.query_row("PRAGMA user_version", [], |row| row.get(0))?;
    Ok(folder().join(format!("format-{format}")))
}

/// Every state and every row, one a line.
async fn contents(world: &World) -> Outcome<Vec<Value>> {
    let mut lines = Vec::new();
    for kind in world.catalog().kinds() {
        for found in world.list(kind).limit(1000).await? {
            lines.push(json!({"stream": found.stream, "state": world.state_json(found.stream.clone()).await?}));
        }
    }
    for table in world.catalog().tables() {
        let rows = world.query_table(table.name).limit(1000).await?;
        lines.extend(rows.iter().map(|row| json!({"table": table.name, "row": row})));
    }
    Ok(lines)
}

/// A later release may add fields to any object, but change nothing else.
fn without_new_fields(actual: &Value, expected: &Value) -> Value {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => {
            let known =
                |(name, value): (&String, _)| Some((name.clone(), without_new_fields(value, expected.get(name)?)));
            Value::Object(actual.iter().filter_map(known).collect())
        }
        (Value::Array(actual), Value::Array(expected)) if actual.len() == expected.len() => {
            actual.iter().zip(expected).map(|(actual, expected)| without_new_fields(actual, expected)).collect()
        }
        _ => actual.clone(),
    }
}

async fn check(world: &World, format: &Path) -> Test {
    let report = world.audit().await?;
    assert!(report.is_clean(), "{format:?}: {report:?}");
    assert!(export_of(world).await? == fs::read_to_string(format.join("export.jsonl"))?, "{format:?}");

    let expected = fs::read_to_string(format.join("expected.jsonl"))?;
    let expected = expected.lines().map(serde_json::from_str).collect::<Result<Vec<Value>, _>>()?;
    // A later release may have more read models.
    let mut actual = contents(world).await?;
    actual.retain(|line| expected.iter().any(|known| known.get("table") == line.get("table")));
    for (actual, expected) in actual.iter().zip(&expected) {
        assert_eq!(without_new_fields(actual, expected), *expected, "{format:?}");
    }
    assert_eq!(actual.len(), expected.len(), "{format:?}");
    Ok(())
}

#[tokio::test]
async fn a_world_of_every_format_opens_replays_and_gives_the_same_states_and_rows() -> Test {
    for format in formats()? {
        let scratch = Scratch::new()?;
        fs::write(&scratch.path, fs::read(format.join("world.db"))?)?;
        let world = built_in().open_existing(&scratch.path).await?;
        check(&world, &format).await?;

        world.rebuild_all().await?;
        world.rebuild_named("snapshots").await?;
        check(&world, &format).await?;
        play(&world, r#"{"type":"duel.play","duel":"open","auto":true}"#).await?;
        assert!(world.audit().await?.is_clean());
    }
    Ok(())
}

#[tokio::test]
async fn a_world_of_every_format_knows_its_keys_and_keeps_the_deadline_of_its_running_duel() -> Test {
    for format in formats()? {
        let (clock, scratch) = (Clock::new(), Scratch::new()?);
        fs::write(&scratch.path, fs::read(format.join("world.db"))?)?;
        let world = clock.builder().open_existing(&scratch.path).await?;
        let mut repeats = 0;
        for command in world.catalog().script(every_type()?.as_bytes()) {
            let command = command??;
            if command.key().is_some() {
                assert!(world.submit_parsed(command).await?.is_repeat(), "{format:?}");
                repeats += 1;
            }
        }
        assert!(repeats >= 2);

        let mut turns = world.log().stream(Id::<Duel>::new("open")?).of_type("duel.turn_fought").follow();
        clock.jump(3600);
        // A stored timer goes first, or the seated bot would race it. Format 1 has neither, and needs the timekeeper's survey.
        world.send_due_timers().await?.await?;
        tokio::spawn(world.keep_time());
        let fought = eventually(turns.next()).await?.ok_or("the world was closed")??;
        assert_eq!(fought.caller(), Some(r#"{"stream":"duel/open","timer":true}"#));
        assert!(world.audit().await?.is_clean(), "{format:?}");
        world.close().await?;
    }
    Ok(())
}

#[tokio::test]
async fn an_export_of_every_format_replays_and_imports_to_the_same_states_and_rows() -> Test {
    for format in formats()? {
        let export = || File::open(format.join("export.jsonl"));
        let report = built_in().audit_export(export()?).await?;
        assert!(report.is_clean() && report.entries > 0, "{format:?}: {report:?}");
        check(&built_in().import(Location::memory(), export()?).await?, &format).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_sealed_world_of_every_format_bears_out_its_key_its_head_and_its_receipt() -> Test {
    for format in formats()?.into_iter().filter(|format| !format.ends_with("format-1")) {
        let text = |name: &str| fs::read_to_string(format.join(name));
        let (key, head) = (text("sealed.key.txt")?.trim().parse::<TrustedKey>()?, text("sealed.head.txt")?);
        let (head, receipt) = (head.parse::<KeptHead>()?, text("sealed.receipt.txt")?.parse::<MatchReceipt>()?);
        let scratch = Scratch::new()?;
        fs::write(&scratch.path, fs::read(format.join("sealed.db"))?)?;
        let world = built_in().open_existing(&scratch.path).await?;
        for audit in [world.audit(), built_in().audit_export(File::open(format.join("sealed.jsonl"))?)] {
            let report = audit.trust(key.clone()).heads([head.clone()]).receipt(receipt.clone()).await?;
            assert!(report.is_clean() && report.entries > 8, "{format:?}: {report:?}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_fixtures_hold_todays_format_and_every_type_of_command_and_event() -> Test {
    assert!(formats()?.contains(&todays_folder().await?), "docs/format.md says how to add a format's fixtures");
    let mut stored = BTreeSet::new();
    for format in formats()? {
        let world = built_in().import(Location::memory(), File::open(format.join("export.jsonl"))?).await?;
        for entry in world.log().first(1000).await? {
            stored.insert(("command", entry.command_type().to_owned()));
            stored.extend(entry.events().map(|event| ("event", event.event_type().to_owned())));
        }
    }
    let catalog = built_in().catalog()?;
    let commands = catalog.commands().map(|command| ("command", command.name().to_owned()));
    let known = commands.chain(catalog.event_types().map(|name| ("event", name.to_owned())));
    assert_eq!(known.collect::<BTreeSet<_>>(), stored);
    Ok(())
}

#[tokio::test]
async fn the_export_in_the_docs_is_valid() -> Test {
    let page = fs::read_to_string(folder().join("../../../../docs/format.md"))?;
    let lines: Vec<_> = page.lines().filter(|line| line.starts_with(r#"{"hash""#)).collect();
    let report = built_in().audit_export(reader(lines.join("\n"))).await?;
    assert_eq!((report.is_clean(), report.entries), (true, 2));
    Ok(())
}

#[tokio::test]
#[ignore = "writes into the source tree; run it once for a new format"]
async fn make_fixtures() -> Test {
    let name = std::env::var_os("FIXTURE_NAME");
    let format = name.map_or(todays_folder().await?, |name| folder().join(name));
    fs::create_dir(&format).map_err(|cause| format!("{format:?} is never made twice: {cause}"))?;

    let (clock, scratch) = (Clock::new(), Scratch::new()?);
    let builder = clock.builder().snapshot_every(5).entropy(|| [0xA5; 32].into());
    let world = builder.open(&scratch.path).await?;
    for command in world.catalog().script(every_type()?.as_bytes()) {
        world.submit_parsed(command??).await?;
        clock.jump(1);
    }
    let expected: String = contents(&world).await?.iter().map(|line| format!("{line}\n")).collect();
    fs::write(format.join("expected.jsonl"), expected)?;
    world.export(File::create_new(format.join("export.jsonl"))?).await?;
    world.close().await?;
    fs::copy(&scratch.path, format.join("world.db"))?;
    make_sealed(&format).await
}

/// With each kind of caller, and the engine's own commands. The private key is thrown away.
async fn make_sealed(format: &Path) -> Test {
    let (clock, scratch, key) = (Clock::new(), Scratch::new()?, SigningKey::generate("fixture")?);
    let world = clock.builder().key(key.clone()).open(&scratch.path).await?;
    for owner in ["p1", "p2"] {
        let general = json!({"name": owner, "strength": 80, "intelligence": 60, "command": 70});
        let muster =
            json!({"type": "troop.muster", "troop": owner, "force": owner, "general": general, "owner": owner});
        world.submit_json(muster.to_string()).await?;
    }
    let start = json!({"type": "duel.start", "duel": "d", "attacker": "p1", "defender": "p2", "decision_seconds": 60,
        "tuning": {"decide_first": true, "max_turns": 3}});
    world.submit_json(start.to_string()).await?;
    for (seat, caller) in [("attacker", "player:p1"), ("defender", "seat:duel/d:defender")] {
        let situation = json!(world.situation(Id::<Duel>::new("d")?).of(seat).await?);
        world
            .submit_json(situation.pointer("/moves/0").ok_or("no move")?.to_string())
            .sent_by(caller.parse::<Caller>()?)
            .key("first")
            .await?;
    }
    world.revoke(&"p1".parse()?).await?;
    world.forget(&"p2".parse()?).await?;
    for seat in ["attacker", "defender"] {
        play(&world, &json!({"type": "_bots.seat", "stream": "duel/d", "seat": seat, "bot": "random"}).to_string())
            .await?;
    }
    tokio::spawn(world.keep_time());
    while world.situation(Id::<Duel>::new("d")?).await?.outcome().is_none() {
        tokio::time::sleep(std::time::Duration::from_millis(300)).await;
        clock.jump(61);
    }
    fs::write(format.join("sealed.key.txt"), format!("{}\n", key.public_key()))?;
    fs::write(format.join("sealed.head.txt"), world.signed_head().await?.to_string())?;
    fs::write(
        format.join("sealed.receipt.txt"),
        world.receipt(Id::<Duel>::new("d")?).of("attacker").await?.to_string(),
    )?;
    world.export(File::create_new(format.join("sealed.jsonl"))?).await?;
    world.close().await?;
    fs::copy(&scratch.path, format.join("sealed.db"))?;
    Ok(())
}
