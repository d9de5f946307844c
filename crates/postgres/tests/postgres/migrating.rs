//! A world that the first release stored.

use std::fs;

use futures_util::future::join_all;
use turnlog::{Location, World};
use turnlog_migrations::POSTGRES;

use crate::support::*;

const EXPORT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../turnlog/tests/fixtures/format-1/export.jsonl");

/// The log of that release's fixture, in that release's tables. What is derived from it is left out.
async fn first_format(url: &str) -> Schema {
    let (source, schema) = (Schema::at(url.to_owned()), Schema::at(url.to_owned()));
    builder().import(source.location(), fs::File::open(EXPORT).unwrap()).await.unwrap().close().await.unwrap();
    let (name, source, tables) = (&schema.name, &source.name, POSTGRES.migrations[0]);
    schema.sql(&format!(
        r#"CREATE SCHEMA "{name}"; {tables}
        INSERT INTO events SELECT position, ordinal, stream, version, type, schema, data FROM "{source}".events;
        INSERT INTO entries SELECT position, hash, time, actor, key, meta, seed, rules, command FROM "{source}".entries;
        CREATE UNIQUE INDEX events_by_stream ON events (stream, version);
        CREATE UNIQUE INDEX entries_by_key ON entries (key) WHERE key IS NOT NULL"#
    ));
    schema
}

fn format_of(schema: &Schema) -> usize {
    schema.sql("SELECT format FROM turnlog").concat().parse().unwrap()
}

async fn assert_whole(world: &World) {
    assert!(world.export(Vec::new()).await.unwrap() == fs::read(EXPORT).unwrap());
    assert_clean(world).await;
}

async fn assert_migrated(schema: &Schema, world: &World) {
    assert_eq!(format_of(schema), POSTGRES.migrations.len());
    assert_whole(world).await;
    world.submit(turnlog::game::Start::new("after the migration").unwrap()).await.unwrap();
    world.catch_up().await.unwrap();
    assert_clean(world).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn it_is_migrated_once_when_several_open_it_together() {
    let schema = first_format(&shared_url()).await;
    let worlds = join_all((0..6).map(|_| schema.world())).await;
    assert_migrated(&schema, &worlds[0]).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_migration_whose_connection_is_lost_leaves_one_format_or_the_other() {
    let cues = [
        ("ALTER TABLE", Mishap::LoseItsAnswer),
        ("UPDATE turnlog", Mishap::LoseIt),
        ("COMMIT\0", Mishap::LoseIt),
        ("COMMIT\0", Mishap::LoseItsAnswer),
    ];
    for (cue, mishap) in cues {
        let schema = first_format(&shared_url()).await;
        let proxy = Proxy::to(&schema.url);
        proxy.plan(cue, mishap);
        assert!(builder().open(schema.by_way_of(&proxy.url)).await.is_err() && proxy.has_struck(), "{cue}");
        if (cue, matches!(mishap, Mishap::LoseItsAnswer)) != ("COMMIT\0", true) {
            assert_eq!(format_of(&schema), 1, "{cue}");
        }
        assert_migrated(&schema, &schema.world().await).await;
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn it_is_read_as_it_is_by_a_reader_and_on_a_standby() {
    let primary = Server::new();
    let schema = first_format(&primary.start().url()).await;
    let standby = primary.synchronous_standby();
    let reader = builder().open_read_only(schema.location()).await.unwrap();
    let on_standby = builder().catch_up_every(None).open(schema.by_way_of(&standby.url())).await.unwrap();
    for world in [&reader, &on_standby] {
        assert_whole(world).await;
        assert_eq!(world.backup(Location::memory()).await.unwrap(), world.head().await.unwrap());
    }
    assert_eq!(format_of(&schema), 1);

    assert_migrated(&schema, &schema.world().await).await;
    assert_clean(&reader).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_user_who_does_not_own_it_is_told_who_can_migrate_it() {
    let schema = first_format(&shared_url()).await;
    let (name, (_, server)) = (&schema.name, schema.url.rsplit_once('@').unwrap());
    schema.sql(&format!(
        r#"CREATE USER "{name}" PASSWORD 'pw'; GRANT USAGE ON SCHEMA "{name}" TO "{name}";
        GRANT SELECT ON ALL TABLES IN SCHEMA "{name}" TO "{name}""#
    ));
    let error = storage_error(builder().open(schema.by_way_of(&format!("postgres://{name}:pw@{server}"))).await);
    assert!(error.to_string().contains("open it once as its owner"), "{error}");
    schema.sql(&format!(r#"DROP OWNED BY "{name}"; DROP USER "{name}""#));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_database_that_publishes_all_its_tables_takes_old_worlds_and_new_ones() {
    let server = Server::new();
    let old = first_format(&server.start().url()).await;
    server.sql("CREATE PUBLICATION everything FOR ALL TABLES");
    assert_migrated(&old, &old.world().await).await;

    let world = Schema::at(server.url()).world().await;
    set_the_scene(&world).await;
    world.rebuild_all().await.unwrap();
    world.rebuild_named("indexes").await.unwrap();
    world.rebuild_named("snapshots").await.unwrap();
    assert_clean(&world).await;
    let keyless = "SELECT tablename FROM pg_publication_tables WHERE NOT EXISTS (
        SELECT FROM pg_constraint WHERE contype = 'p' AND conrelid = format('%I.%I', schemaname, tablename)::regclass)";
    assert_eq!(server.sql(keyless), [""; 0]);
}
