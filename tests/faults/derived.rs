//! The log is the only truth: it cannot be changed, and all else can be deleted.

use turnlog_tests::{Site, assert_sound, read_models};

use crate::{
    support::{Test, ann_and_bob, code, damage, drop_read_model_table, examples, hit},
    till::{self, pay},
};

on_both_stores!(
    deleted_tables_and_indexes_come_back_with_the_same_content,
    deleting_the_highest_versions_does_not_let_an_older_program_write,
);

#[tokio::test]
async fn the_database_refuses_update_delete_and_replace_on_the_log() -> Test {
    let site = Site::file();
    let (world, _) = ann_and_bob(&site, Site::builder()).await;
    hit(&world, 1).key("k").await?;
    let changes = [
        "UPDATE entries SET actor = 'x'",
        "UPDATE OR REPLACE events SET data = '{}'",
        "DELETE FROM entries",
        "DELETE FROM events WHERE position = 3",
        "REPLACE INTO entries SELECT position, hash, time, 'x', NULL, meta, seed, rules, command, caller FROM entries",
        "REPLACE INTO events SELECT position, ordinal, 'x/y', position, type, schema, '{}' FROM events",
        // These two are new rows, which would push old ones out through a unique index.
        "REPLACE INTO entries SELECT 4, hash, time, actor, key, meta, seed, rules, command, caller FROM entries WHERE key = 'k'",
        "REPLACE INTO events SELECT 4, 1, stream, version, type, schema, '{}' FROM events WHERE position = 3",
        "INSERT INTO events SELECT * FROM events WHERE TRUE ON CONFLICT DO UPDATE SET data = '{}'",
    ];
    for change in changes {
        assert_eq!(site.run_sql(change), Err("the log is append-only".to_owned()), "{change}");
    }
    assert_eq!(damage(&world).await, 1);
    assert_sound(&world).await;
    Ok(())
}

async fn deleted_tables_and_indexes_come_back_with_the_same_content(site: &Site) -> Test {
    let world = site.open_with(Site::builder().snapshot_every(2)).await;
    for (key, command) in examples().enumerate() {
        world.submit_json(command).key(key.to_string()).await?;
    }
    let (rows, head) = (read_models(&world).await, world.head().await?);

    // The tables of read models may go even while the world is open.
    let views =
        Vec::from_iter(world.catalog().tables().map(|table| drop_read_model_table(site, table.name) + ";")).concat();
    site.run_sql(&views)?;
    assert_eq!(read_models(&world).await, rows);
    world.close().await?;

    let tables = ["versions", "snapshots", "projections", "consumers"].map(|table| format!("DROP TABLE {table};"));
    site.run_sql(&(views + &tables.concat() + "DROP INDEX events_by_stream; DROP INDEX entries_by_key;"))?;
    let world = site.open().await;
    assert!(world.submit_json(examples().next().unwrap()).key("0").await?.is_repeat());
    assert_eq!((read_models(&world).await, world.head().await?), (rows, head));
    // The audit would report an index that has not come back.
    assert_sound(&world).await;
    Ok(())
}

async fn deleting_the_highest_versions_does_not_let_an_older_program_write(site: &Site) -> Test {
    let (new, _) = ann_and_bob(site, Site::builder().rules::<till::Rules<2>>()).await;
    pay(&new, "", 0).await?;
    let open_old = || site.open_with(Site::builder().rules::<till::Rules<1>>());

    site.run_sql("DELETE FROM versions")?;
    assert_eq!(code(&pay(&open_old().await, "", 0).await), "outdated");
    site.run_sql("DELETE FROM versions")?;
    hit(&new, 1).await?;
    assert_eq!(code(&pay(&open_old().await, "", 0).await), "outdated");
    Ok(())
}
