//! Worlds on their way from one store to the other.

use std::io::Cursor;

use serde_json::value::RawValue;
use turnlog::{Error, World, character::Join};

use crate::support::*;

const META: &str = r#"{"z":9007199254740993,"a":18446744073709551615,"m":245.44444444444446,"n":"\u0000\u001b[2J"}"#;

async fn played() -> World {
    let world = builder().in_memory().await.unwrap();
    set_the_scene(&world).await;
    let join = Join::new("ann", r#"=O'Neil "<script>" 100%/\"#).unwrap();
    world.submit(join).meta(RawValue::from_string(META.to_owned()).unwrap()).await.unwrap();
    for line in include_str!("../../../../examples/scripts/duel.jsonl").lines().filter(|line| line.starts_with('{')) {
        world.submit_json(line).await.unwrap();
    }
    world
}

async fn export(world: &World) -> Vec<u8> {
    world.export(Vec::new()).await.unwrap()
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_world_keeps_its_bytes_through_import_fork_and_backup() {
    let (source, folder) = (played().await, tempfile::tempdir().unwrap());
    let (bytes, head) = (export(&source).await, source.head().await.unwrap());
    let schemas = [(); 3].map(|()| Schema::new());
    let imported = builder().import(schemas[0].location(), Cursor::new(bytes.clone())).await.unwrap();
    let forked = imported.fork(head.position(), schemas[1].location()).await.unwrap();
    let file = folder.path().join("backup.db");
    assert_eq!(forked.backup(&file).await.unwrap(), head);
    let in_a_file = builder().open_existing(&file).await.unwrap();
    assert_eq!(in_a_file.backup(schemas[2].location()).await.unwrap(), head);

    for copy in [imported, forked, in_a_file, schemas[2].world().await] {
        assert!(export(&copy).await == bytes, "{copy:?}");
        assert_eq!(whole_log(&copy).await[3].meta(), Some(META));
        assert_eq!(history(&copy).await, history(&source).await);
        assert_clean(&copy).await;
    }
    assert!(matches!(source.backup(schemas[0].location()).await, Err(Error::Occupied(_))));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_failed_import_leaves_no_entry_and_can_be_done_again() {
    let (schema, source) = (Schema::new(), builder().in_memory().await.unwrap());
    set_the_scene(&source).await;
    // Enough for several pages, and for a cursor when they are read back.
    for _ in 0..5000 {
        drop(source.submit(attack()).enqueue().await);
    }
    source.submit(attack()).await.unwrap();
    let bytes = export(&source).await;
    let cut_short = builder().import(schema.location(), Cursor::new(bytes[..bytes.len() - 9].to_vec())).await;
    assert!(matches!(cut_short, Err(Error::Invalid(_))));
    assert_eq!(schema.sql("SELECT position FROM entries UNION SELECT position FROM events"), [""; 0]);

    let imported = builder().import(schema.location(), Cursor::new(bytes.clone())).await.unwrap();
    assert!(export(&imported).await == bytes);
    assert!(history(&imported).await == history(&source).await);
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "needs PostgreSQL"]
async fn a_backup_that_is_taken_under_load_passes_the_audit() {
    let (schema, copy) = (Schema::new(), Schema::new());
    let world = schema.world().await;
    set_the_scene(&world).await;
    let load = Load::on(std::slice::from_ref(&world));
    load.wait_for_more(100);
    let head = world.backup(copy.location()).await.unwrap();
    load.finish().await;
    assert!(head.position().get() > 100);
    for world in [world, copy.world().await] {
        assert!(world.audit().head(head).await.unwrap().is_clean());
    }
}
