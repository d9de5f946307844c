//! What the database refuses, and what the audit finds when somebody lifts that.

use turnlog::Check;
use turnlog_testkit::conformance::sample;

use crate::support::*;

#[test]
#[ignore = "needs PostgreSQL"]
fn the_log_refuses_postgresqls_own_ways_to_change_it() {
    let schema = Schema::new();
    let (store, name) = (schema.store(), &schema.name);
    let entries = sample::fill(&*store, 5);
    for change in [
        format!(r#"TRUNCATE "{name}".entries"#),
        format!(r#"TRUNCATE "{name}".events"#),
        format!(r#"INSERT INTO "{name}".events VALUES (3, 1, 'late/x', 1, 'late.added', 1, '{{}}')"#),
        format!(
            r#"INSERT INTO "{name}".entries TABLE "{name}".entries ON CONFLICT (position) DO UPDATE SET rules = 2"#
        ),
    ] {
        assert!(run_sql(&schema.url, &change).unwrap_err().contains("append-only"), "{change}");
    }
    assert_eq!(sample::everything(&*store), entries);
}

#[test]
#[ignore = "needs PostgreSQL"]
fn each_way_to_lift_a_guard_is_found() {
    for (tampering, finding) in [
        ("DROP TRIGGER events_refuse_change ON events", "`events_refuse_change` is missing"),
        ("ALTER TABLE entries DISABLE TRIGGER entries_refuse_change", "`entries_refuse_change` has been changed"),
        (
            "CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END'",
            "`refuse_change` has been changed",
        ),
        (
            "CREATE OR REPLACE TRIGGER events_refuse_change BEFORE DELETE ON events EXECUTE FUNCTION refuse_change()",
            "`events_refuse_change` has been changed",
        ),
        (
            "CREATE TRIGGER extra BEFORE INSERT ON events EXECUTE FUNCTION refuse_change()",
            "`extra` that is not turnlog's",
        ),
        ("CREATE RULE hide AS ON INSERT TO events DO INSTEAD NOTHING", "`events` has been changed"),
        ("CREATE TABLE more () INHERITS (events)", "`events` has been changed"),
        ("ALTER TABLE entries ENABLE ROW LEVEL SECURITY", "`entries` has been changed"),
        ("ALTER TABLE entries SET UNLOGGED", "`entries` has been changed"),
        ("ALTER TABLE entries DROP CONSTRAINT entries_pkey", "`entries` has been changed"),
        ("ALTER TABLE events ALTER data TYPE jsonb USING data::jsonb", "`events` has been changed"),
    ] {
        let schema = Schema::new();
        let store = schema.store();
        schema.sql(tampering);
        let defects = sample::read(&*store).inspect_log().unwrap();
        assert!(defects.len() == 1 && defects[0].message.ends_with(finding), "{tampering}: {defects:?}");
    }
}

#[test]
#[ignore = "needs PostgreSQL"]
fn rows_that_an_index_lacks_are_found() {
    let (schema, entries) = (Schema::new(), sample::log(5));
    let store = schema.store();
    let indexes = "WHERE indexrelid IN ('events_by_stream'::regclass, 'entries_by_key'::regclass)";
    sample::append(&*store, &entries[..4]);
    schema.sql(&format!("UPDATE pg_index SET indisready = false {indexes}"));
    sample::append(&*schema.store(), &entries[4..]);
    schema.sql(&format!("UPDATE pg_index SET indisready = true {indexes}"));
    let mut findings = sample::read(&*store).inspect_indexes().unwrap();
    findings.dedup();
    assert_eq!(
        findings,
        ["events_by_stream", "entries_by_key"].map(|index| format!("the index `{index}` lacks a row at position 5"))
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_damaged_event_is_named_and_other_streams_work() {
    let schema = Schema::new();
    set_the_scene(&schema.world().await).await;
    schema.sql("SET session_replication_role = replica; UPDATE events SET data = '{' WHERE position = 2");
    let world = schema.world().await;
    assert!(world.submit(attack()).await.unwrap_err().to_string().contains("position 2"));
    world.submit(turnlog::character::Join::new("ann", "Reds").unwrap()).await.unwrap();
    let faults = world.audit().await.unwrap().faults;
    assert_eq!((faults[0].check, faults[0].position), (Check::Chain, Some(2.into())));
    assert_eq!(world.export(Vec::new()).await.unwrap().iter().filter(|&&byte| byte == b'\n').count(), 4);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_changed_read_model_is_found_and_a_damaged_snapshot_is_not_used() {
    let schema = Schema::new();
    let world = builder().snapshot_every(1).open(schema.location()).await.unwrap();
    set_the_scene(&world).await;
    world.catch_up().await.unwrap();
    let state = async || {
        world.state_json("character/bob".parse::<turnlog::StreamId>().unwrap()).await.unwrap().get().to_owned()
    };
    let before = state().await;
    schema.sql("UPDATE view_levels SET level = 9 WHERE id = 'ann'");
    schema.sql("UPDATE snapshots SET state = replace(state, '1000', '1') WHERE stream = 'character/bob'");
    assert_eq!(state().await, before);
    let faults = world.audit().await.unwrap().faults;
    assert_eq!(faults.iter().map(|fault| fault.check).collect::<Vec<_>>(), [Check::Derived; 2]);
    for name in ["levels", "snapshots"] {
        world.rebuild_named(name).await.unwrap();
    }
    assert_clean(&world).await;
}
