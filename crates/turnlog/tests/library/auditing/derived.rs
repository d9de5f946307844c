//! Read models, snapshots and indexes that the log does not give.

use turnlog::{
    FaultKind::{self, NotCompared, WrongIndex, WrongReadModel, WrongSnapshot},
    World, character, game,
};

use super::random_changes::redo_checksums;
use crate::{
    forgery::{Victim, built_in, faults, past_the_guards},
    support::{Scratch, Test, create_characters},
};

/// The world has one fault, which names its table and row, and the command that it names repairs it.
async fn check(changed: &Victim, kind: FaultKind, table: &str, row: &str) -> Test {
    let report = changed.audit().await?;
    assert_eq!(faults(&report), [(kind, 0)], "{row}: {report:?}");
    let fault = report.faults.first().ok_or("no fault")?;
    assert_eq!(fault.table.as_deref(), Some(table));
    assert!(fault.message.contains(row), "{fault}");

    let name = fault.repair.as_deref().and_then(|repair| repair.strip_prefix("turnlog rebuild ")).ok_or("no repair")?;
    assert_eq!(fault.remedy, Some(turnlog::DerivedData::named(name)));
    assert!(fault.message.ends_with(&format!("; `turnlog rebuild {name}` repairs it")), "{fault}");
    let world = changed.open().await?;
    world.rebuild_named(name).await?;
    let report = world.audit().await?;
    assert!(report.is_clean(), "{row}: {report:?}");
    Ok(())
}

#[tokio::test]
async fn a_wrong_row_is_named_with_the_command_that_repairs_it() -> Test {
    let victim = Victim::new().await?;
    let cases = [
        ("UPDATE view_levels SET level = '9' WHERE id = 'ann'", "view_levels", r#""id":"ann""#),
        ("UPDATE view_levels SET active = 2 WHERE id = 'ann'", "view_levels", "is not what the log gives"),
        (
            "DELETE FROM extras_view_history WHERE position = 7",
            "view_history",
            r#"{"stream":"character/bob","version":2}"#,
        ),
        ("INSERT INTO view_factions VALUES ('reds', 'ann', 'Reds', 5)", "view_factions", "does not come from the log"),
        ("UPDATE projections SET position = 8 WHERE name = 'history'", "view_history", "game/h"),
        ("UPDATE projections SET position = 10 WHERE name = 'levels'", "projections", "the log ends at 9"),
        ("UPDATE projections SET tables = '' WHERE name = 'levels'", "projections", "other tables"),
        ("ALTER TABLE view_factions DROP COLUMN faction", "projections", "`factions` cannot be read"),
    ];
    for (sql, table, row) in cases {
        check(&victim.edited(sql)?, WrongReadModel, table, row).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_snapshot_is_compared_with_the_fold_even_if_its_checksum_was_redone() -> Test {
    let victim = Victim::new().await?;
    let bob = "WHERE stream = 'character/bob'";
    let damaged = victim.edited(&format!("UPDATE snapshots SET state = '{{}}' {bob}"))?;
    check(&damaged, WrongSnapshot, "snapshots", "is damaged").await?;
    for change in ["state = replace(state, '900', '999')", "version = 3", "position = 8", "position = 99"] {
        let forged = victim.edited(&format!("UPDATE snapshots SET {change} {bob}"))?;
        redo_checksums(&past_the_guards(&forged.scratch.path)?)?;
        let without_replay = forged.read_only().await?.audit().skip_replay().await?;
        assert_eq!(faults(&without_replay), [(WrongSnapshot, 0)]);
        check(&forged, WrongSnapshot, "snapshots", "character/bob").await?;
    }
    Ok(())
}

#[tokio::test]
async fn indexes_and_the_table_of_versions_must_match_the_log() -> Test {
    let victim = Victim::new().await?;
    let raised = victim.edited("UPDATE versions SET version = version + 1 WHERE type = 'game.start'")?;
    check(&raised, WrongIndex, "versions", "`game.start`").await?;
    check(&victim.edited("DROP INDEX entries_by_key")?, WrongIndex, "entries", "entries_by_key").await?;

    // An index that is made with a gap, and then given its true definition back, hides an event from the engine.
    let hiding = victim.edited(
        "CREATE TEMP TABLE true_sql AS SELECT sql FROM sqlite_schema WHERE name = 'events_by_stream';
         DROP INDEX events_by_stream;
         CREATE UNIQUE INDEX events_by_stream ON events (stream, version) WHERE position <> 8;
         PRAGMA writable_schema = ON;
         UPDATE sqlite_schema SET sql = (SELECT sql FROM true_sql) WHERE name = 'events_by_stream'",
    )?;
    let report = hiding.audit().await?;
    assert!(!report.is_clean() && report.faults.iter().all(|fault| fault.kind == WrongIndex), "{report:?}");
    let world = hiding.open().await?;
    world.rebuild_named("indexes").await?;
    assert!(world.audit().await?.is_clean());
    Ok(())
}

#[tokio::test]
async fn derived_data_that_was_deleted_whole_is_no_fault() -> Test {
    let victim = Victim::new().await?;
    for sql in ["DELETE FROM snapshots", "DROP TABLE snapshots", "DROP TABLE view_levels", "DELETE FROM versions"] {
        let report = victim.edited(sql)?.audit().await?;
        assert!(report.is_clean(), "{sql}: {report:?}");
        assert_eq!(report.checks.derived.ok_or("not run")?.read_models.contains_key("levels"), !sql.contains("levels"));
    }
    Ok(())
}

#[tokio::test]
async fn a_table_is_compared_as_long_as_a_query_can_read_it() -> Test {
    let victim = Victim::new().await?;
    let disguises = [
        "ALTER TABLE view_levels RENAME TO hidden; CREATE VIEW view_levels AS SELECT * FROM hidden WHERE id <> 'ann'",
        "ALTER TABLE view_levels RENAME TO hidden; ALTER TABLE hidden RENAME TO VIEW_levels;
         DELETE FROM view_levels WHERE id = 'ann'",
    ];
    for sql in disguises {
        assert_eq!(faults(&victim.edited(sql)?.audit().await?), [(WrongReadModel, 0)], "{sql}");
    }
    Ok(())
}

#[tokio::test]
async fn a_repair_comes_with_a_warning_if_it_would_copy_a_faulty_log() -> Test {
    let victim = Victim::new().await?;
    for (table, warns) in [("extras_view_history", false), ("events", true)] {
        let forged = "SELECT replace(data, ':850,', ':1,') FROM events WHERE position = 8";
        let edit = format!("UPDATE {table} SET data = ({forged}) WHERE position = 8");
        let report = victim.edited(&edit)?.audit().await?;
        let fault = report.faults.iter().find(|fault| fault.kind == WrongReadModel).ok_or(table)?;
        assert_eq!(fault.message.contains("a log that has faults"), warns, "{fault}");
    }
    Ok(())
}

#[tokio::test]
async fn a_read_model_that_the_program_lacks_is_not_called_clean() -> Test {
    let victim = Victim::new().await?;
    let builder = World::builder().rules::<game::Rules>().rules::<character::Rules>();
    let report = builder.open_read_only(&victim.scratch.path).await?.audit().await?;
    assert_eq!(faults(&report), [(NotCompared, 0); 3]);

    let newer = victim.edited("UPDATE projections SET version = 99 WHERE name = 'levels'")?;
    assert_eq!(faults(&newer.audit().await?), [(NotCompared, 0)]);
    Ok(())
}

#[tokio::test]
async fn the_tables_of_an_unfinished_rebuild_are_checked_too() -> Test {
    let planted = Victim::new().await?.edited(
        "INSERT INTO projections SELECT name, 0, 2, version, position, tables, stall, unknown
             FROM projections WHERE name = 'levels';
         CREATE TABLE next_levels AS SELECT * FROM view_levels;
         UPDATE next_levels SET level = '9' WHERE id = 'ann'",
    )?;
    check(&planted, WrongReadModel, "next_levels", "ann").await
}

#[tokio::test]
async fn every_wrong_row_of_a_long_table_is_counted_and_a_few_are_listed() -> Test {
    let scratch = Scratch::new()?;
    let builder = World::builder().rules::<character::Rules>();
    let world = builder.open(&scratch.path).await?;
    create_characters(&world, (0..9000).map(|number| format!("c{number:04}"))).await?;
    world.catch_up().await?;
    rusqlite::Connection::open(&scratch.path)?.execute_batch(
        "DELETE FROM view_history WHERE position BETWEEN 101 AND 4600;
         UPDATE view_history SET text = 'x' WHERE position IN (8696, 8697, 9000)",
    )?;
    let report = built_in().open_read_only(&scratch.path).await?.audit().skip_replay().await?;
    assert_eq!((report.fault_count, report.faults.len()), (4503, 10));
    assert!(report.faults[0].message.contains("character/c0100"), "{}", report.faults[0]);
    Ok(())
}
