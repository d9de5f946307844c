//! A world is put back from a copy, while no process has it open.

use std::fs;

use turnlog_tests::{Site, assert_sound, child::Child, kills, read_models};

use crate::support::{PROGRAM, Test, assert_displaced, entries, hit, shell, world_with_backup};

/// Each makes `copy.db` of a world that is open.
const COPIES: [&str; 4] = [
    "cp backup.db copy.db",
    "sqlite3 world.db '.backup copy.db'",
    "sqlite3 world.db \"VACUUM INTO 'copy.db'\"",
    "sqlite3 world.db .dump | sqlite3 copy.db",
];

fn write_and_die(site: &Site, commands: usize) {
    let mut child = Child::start(PROGRAM, site);
    for command in kills::script("late").take(commands) {
        assert_eq!(child.ask(command)["status"], "accepted");
    }
    child.kill();
}

async fn assert_refused_until_the_wal_is_gone(site: &Site, restored_entries: u64) -> Test {
    let read_files = || ["db", "db-wal"].map(|suffix| fs::read(site.path().with_extension(suffix)).unwrap());
    let (builder, before) = (Site::builder(), read_files());
    for result in [builder.open(site.path()).await, builder.open_read_only(site.path()).await] {
        assert_displaced(result, "is not the file that the -wal beside it was written for");
    }
    assert!(read_files() == before, "the files were changed");
    shell(site, "rm world.db-*");
    let world = site.open().await;
    assert_eq!(entries(&world).await, restored_entries);
    assert_sound(&world).await;
    Ok(())
}

#[tokio::test]
async fn a_copy_that_is_put_beside_the_wal_of_a_killed_process_is_refused() -> Test {
    for (copy, restored_entries) in COPIES.into_iter().zip([2, 5, 5, 5]) {
        let (site, world) = world_with_backup().await;
        shell(&site, copy);
        hit(&world, 1).await?;
        world.close().await?;
        write_and_die(&site, 3);
        shell(&site, "cp copy.db world.db");
        assert_refused_until_the_wal_is_gone(&site, restored_entries).await?;
    }
    Ok(())
}

#[tokio::test]
async fn a_worlds_first_wal_and_one_that_has_begun_again_are_told_from_a_copy_too() -> Test {
    let ((other, _), released) = (world_with_backup().await, Site::released());
    let copies = [
        (other.folder().join("backup.db"), 3),
        (other.folder().join("backup.db"), 270),
        (released.path().to_owned(), 3),
    ];
    for (copy, commands) in copies {
        let site = Site::file();
        write_and_die(&site, commands);
        let twin = Site::file();
        fs::copy(&copy, twin.path())?;
        fs::copy(&copy, site.path())?;
        assert_refused_until_the_wal_is_gone(&site, entries(&twin.open().await).await).await?;
    }
    Ok(())
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_wal_that_has_begun_again_after_anothers_checkpoint_is_told_from_a_copy_too() -> Test {
    let (site, world) = world_with_backup().await;
    world.close().await?;
    let mut child = Child::start(PROGRAM, &site);
    for command in kills::script("late").take(3) {
        shell(&site, "sqlite3 -cmd '.timeout 60000' world.db 'PRAGMA wal_checkpoint(TRUNCATE)'");
        assert_eq!(child.ask(command)["status"], "accepted");
    }
    child.kill();
    shell(&site, "cp backup.db world.db");
    assert_refused_until_the_wal_is_gone(&site, 2).await
}

#[tokio::test]
async fn a_new_world_does_not_destroy_the_wal_of_one_that_was_moved_away() -> Test {
    let site = Site::file();
    write_and_die(&site, 3);
    shell(&site, "mv world.db old.db");
    assert_eq!(entries(&site.open().await).await, 0);
    shell(&site, "mv world.db-wal.orphaned-* old.db-wal");
    assert_eq!(entries(&Site::builder().open_existing(site.folder().join("old.db")).await?).await, 3);
    Ok(())
}

#[tokio::test]
async fn a_file_that_is_copied_with_its_own_wal_opens_even_after_a_vacuum() -> Test {
    let (site, world) = world_with_backup().await;
    shell(&site, "sqlite3 world.db VACUUM");
    hit(&world, 1).await?;
    shell(&site, "cp world.db copy.db; cp world.db-wal copy.db-wal");
    let copy = Site::builder().open_existing(site.folder().join("copy.db")).await?;
    assert_eq!(copy.head().await?, world.head().await?);
    assert_sound(&copy).await;
    Ok(())
}

#[tokio::test]
async fn a_world_of_any_format_that_is_restored_from_a_dump_opens() -> Test {
    for site in [world_with_backup().await.0, Site::released()] {
        let restored = Site::file();
        shell(&site, &format!("sqlite3 world.db .dump | sqlite3 '{}'", restored.path().display()));
        let (original, reader) = (site.open().await, Site::builder().open_read_only(restored.path()).await?);
        assert_eq!(reader.head().await?, original.head().await?);
        assert!(reader.audit().await?.is_clean());
        reader.close().await?;

        let world = restored.open().await;
        assert!(read_models(&world).await == read_models(&original).await);
        world.submit(turnlog::character::Create::new("after the dump")?).await?;
        assert_sound(&world).await;
        for pragma in ["PRAGMA application_id", "PRAGMA user_version"] {
            assert_eq!(restored.count(pragma), site.count(pragma));
        }
    }
    Ok(())
}
