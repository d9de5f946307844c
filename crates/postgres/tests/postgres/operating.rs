//! Beside other programs' sessions, and under the settings and rights that operators choose.

use std::{fs, sync::mpsc};

use tokio_postgres::{Client, NoTls};
use turnlog::{Error, FaultKind, Location};
use turnlog_runtime::store::{Mode, Store};
use turnlog_testkit::conformance::sample;

use crate::support::*;

/// Another program's session, which has run `sql` in the world's schema.
async fn session(schema: &Schema, sql: &str) -> Client {
    let (client, connection) = tokio_postgres::connect(&schema.url, NoTls).await.unwrap();
    tokio::spawn(connection);
    client.batch_execute(&format!(r#"SET search_path = "{}"; {sql}"#, schema.name)).await.unwrap();
    client
}

fn is_awaited(schema: &Schema, table: &str, mode: &str) -> bool {
    let waiting =
        format!("SELECT 1 FROM pg_locks WHERE relation = '{table}'::regclass AND mode = '{mode}' AND NOT granted");
    !schema.sql(&waiting).is_empty()
}

/// The same schema, as a new user with only `rights`, in which `SCHEMA_` and `USER_` stand for their names.
fn user_with(schema: &Schema, rights: &str) -> Location {
    let (name, (_, server)) = (&schema.name, schema.url.rsplit_once('@').unwrap());
    let grants = format!("CREATE USER USER_ PASSWORD 'pw'; GRANT USAGE ON SCHEMA SCHEMA_ TO USER_; {rights}");
    schema.sql(&grants.replace("SCHEMA_", &format!(r#""{name}""#)).replace("USER_", &format!(r#""{name}""#)));
    schema.by_way_of(&format!("postgres://{name}:pw@{server}"))
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_rebuild_of_the_indexes_takes_the_logs_tables_in_the_order_of_its_readers() {
    let schema = Schema::new();
    let world = schema.world().await;
    set_the_scene(&world).await;
    let reader = session(&schema, "BEGIN; SELECT FROM events").await;
    let rebuild = tokio::spawn(world.rebuild_named("indexes").into_future());
    // While it waits for `events` it must hold `entries`, so that no reader can be holding that and waiting behind it.
    let locks = "SELECT relation::regclass || ' ' || granted FROM pg_locks \
        WHERE relation IN ('entries'::regclass, 'events'::regclass) AND mode = 'AccessExclusiveLock' ORDER BY 1";
    wait_until(|| schema.sql(locks) == ["entries true", "events false"]);
    let backup = tokio::spawn(world.backup(Location::memory()).into_future());
    wait_until(|| backup.is_finished() || is_awaited(&schema, "entries", "AccessShareLock"));
    reader.batch_execute("COMMIT").await.unwrap();
    assert_eq!(backup.await.unwrap().unwrap(), world.head().await.unwrap());
    rebuild.await.unwrap().unwrap();
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_read_outlives_a_deadlock_with_a_program_that_locks_in_another_order() {
    let schema = Schema::new();
    let world = schema.world().await;
    set_the_scene(&world).await;
    // Its own wait is never checked in time, so the server ends the deadlock at the reader's cost.
    let other = session(&schema, "SET deadlock_timeout = '30s'; BEGIN; LOCK events").await;
    let export = tokio::spawn(world.export(Vec::new()).into_future());
    let lock_when_awaited = "DO $$ BEGIN
        WHILE NOT EXISTS (SELECT FROM pg_locks WHERE relation = 'events'::regclass AND NOT granted) LOOP
            PERFORM pg_sleep(0.01);
        END LOOP;
        LOCK entries;
    END $$; COMMIT";
    other.batch_execute(lock_when_awaited).await.unwrap();
    assert_eq!(export.await.unwrap().unwrap(), world.export(Vec::new()).await.unwrap());
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_rebuild_of_the_indexes_that_is_stopped_lets_go_although_its_reader_stays() {
    let schema = Schema::new();
    let world = schema.world().await;
    set_the_scene(&world).await;
    let _reader = session(&schema, "BEGIN; SELECT FROM events").await;
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let rebuild = tokio::spawn(world.rebuild_named("indexes").stop_on(async { drop(stopped.await) }).into_future());
    wait_until(|| is_awaited(&schema, "events", "AccessExclusiveLock"));
    drop(stop);
    let outcome = tokio::time::timeout(LONG / 2, rebuild).await.expect("it waited for the reader");
    assert!(matches!(outcome.unwrap(), Err(Error::Interrupted)));
    world.submit(attack()).await.unwrap();
    assert_clean(&world).await;
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_statement_timeout_does_not_cut_short_the_check_of_the_indexes_and_a_cancelled_one_is_not_damage() {
    let schema = Schema::new();
    set_the_scene(&schema.world().await).await;
    let url = with_options(&schema.url, "options=-c%20statement_timeout%3D2s");
    let world = builder().catch_up_every(None).open(schema.by_way_of(&url)).await.unwrap();
    let world_name = "quote_ident(current_schema())::regnamespace";
    let checker = format!(
        "FROM pg_locks JOIN pg_stat_activity USING (pid) JOIN pg_class ON pg_class.oid = relation \
         WHERE relnamespace = {world_name} AND NOT granted AND query LIKE '%lacks a row%'"
    );
    for is_cancelled in [false, true] {
        let (reached, has_reached) = mpsc::channel();
        let (go_on, may_go_on) = mpsc::channel::<()>();
        let may_go_on = parking_lot::Mutex::new(may_go_on);
        let audit = world.audit().on_progress(move |step| {
            if step.task == "derived: indexes" {
                reached.send(()).unwrap();
                let _ = may_go_on.lock().recv();
            }
        });
        let audit = tokio::spawn(audit.into_future());
        has_reached.recv_timeout(LONG).unwrap();
        // This locks one index, for which only a statement that is planned on its table waits.
        let holder = session(&schema, "BEGIN; ALTER INDEX events_pkey SET TABLESPACE pg_default").await;
        drop(go_on);
        wait_until(|| audit.is_finished() || !schema.sql(&format!("SELECT 1 {checker}")).is_empty());
        if is_cancelled {
            assert_eq!(schema.sql(&format!("SELECT pg_cancel_backend(pid) {checker}")), ["t"]);
            wait_until(|| audit.is_finished());
        } else {
            holder.batch_execute("SELECT pg_sleep(2.5)").await.unwrap();
        }
        holder.batch_execute("ROLLBACK").await.unwrap();
        let kinds: Vec<_> = audit.await.unwrap().unwrap().faults.iter().map(|fault| fault.kind).collect();
        assert_eq!(kinds, if is_cancelled { &[FaultKind::NotCompared][..] } else { &[] });
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn the_documented_rights_are_enough_and_a_missing_one_is_not_damage() {
    let schema = Schema::new();
    let owner = schema.world().await;
    set_the_scene(&owner).await;
    owner.close().await.unwrap();
    let location = user_with(&schema, "GRANT SELECT ON ALL TABLES IN SCHEMA SCHEMA_ TO USER_");
    let reader = builder().open_read_only(&location).await.unwrap();
    assert_clean(&reader).await;
    reader.backup(Location::memory()).await.unwrap();

    let user = format!(r#""{}""#, schema.name);
    schema.sql(&format!(
        "GRANT INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA {user} TO {user}; \
         REVOKE UPDATE, DELETE ON entries, events FROM {user}; REVOKE INSERT, UPDATE, DELETE ON turnlog FROM {user}"
    ));
    let writer = builder().open(&location).await.unwrap();
    let lines = history(&writer).await.len() + writer.submit(attack()).key("k").await.unwrap().events().len();
    assert!(writer.submit(attack()).key("k").await.unwrap().is_repeat());
    assert_eq!(history(&writer).await.len(), lines);
    writer.close().await.unwrap();

    schema.sql(&format!("REVOKE ALL ON view_history FROM {user}"));
    let faults = reader.audit().await.unwrap().faults;
    assert_eq!(
        faults.iter().map(|fault| (fault.kind, &fault.repair)).collect::<Vec<_>>(),
        [(FaultKind::NotCompared, &None)]
    );
    assert!(faults[0].message.contains("permission denied"), "{}", faults[0]);
    schema.sql(&format!("DROP OWNED BY {user}; DROP USER {user}"));
}

#[test]
#[ignore = "needs PostgreSQL"]
fn a_listener_on_a_standby_is_quiet_and_listens_once_it_is_promoted() {
    let primary = Server::new();
    let schema = Schema::at(primary.start().url());
    sample::fill(&*schema.store(), 1);
    let standby = primary.synchronous_standby();
    standby.set("log_statement = 'all'");
    let store = turnlog_postgres::open(&standby.url(), &schema.name, Mode::Existing, LONG).unwrap();
    let (wake, woken) = mpsc::channel();
    store.on_append(Box::new(move || wake.send(()).unwrap_or(())));
    let log = || fs::read_to_string(standby.file("log")).unwrap();
    wait_until(|| log().contains("ERROR") || log().matches("SELECT WHERE pg_is_in_recovery()").count() >= 2);
    assert!(!log().contains("ERROR"), "{}", log());
    standby.promote();
    woken.recv_timeout(LONG).expect("it wakes when it begins to listen");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn the_docs_dump_and_restore_a_world_whose_name_has_capitals_and_a_dot() {
    let server = Server::new();
    let schema = Schema::at(server.start().url());
    let world = schema.world().await;
    set_the_scene(&world).await;
    let head = world.head().await.unwrap();
    world.close().await.unwrap();

    let page = fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/operations.md")).unwrap();
    let documented = |start: &str| {
        let command = page.split('`').find(|code| code.starts_with(start)).unwrap();
        command.replace("season_2", &schema.name).replace("URL", &format!("'{}'", schema.url))
    };
    let (dump, restore) = (documented("pg_dump --schema"), documented("pg_restore --dbname"));
    let delete = format!(r#"psql '{}' --command 'DROP SCHEMA "{}" CASCADE'"#, schema.url, schema.name);
    run(&["sh", "-ec", &format!(r#"cd "$(mktemp -d)"; {dump}; {delete}; {restore}; rm -r "$PWD""#)]);

    let restored = builder().open_existing(schema.location()).await.unwrap();
    assert_eq!(restored.head().await.unwrap(), head);
    assert!(restored.audit().await.unwrap().is_clean());
}
