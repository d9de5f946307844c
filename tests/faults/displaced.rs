//! A world's files are deleted, moved, linked or overwritten while it is open.

use std::{fs, os::unix::fs::symlink, path::Path, process::Command};

use futures_util::future::join_all;
use serde_json::json;
use turnlog::{StorageErrorKind, SubmitError, World};
use turnlog_tests::{Site, assert_sound, child::Child};

use crate::support::{
    PROGRAM, Test, ann_and_bob, assert_displaced, damage, entries, hit, shell, submit, world_with_backup,
};

/// Commands, reads and backups all fail with the cause.
async fn assert_refuses(world: &World, words: &str) {
    // A command that follows a commit without a break is checked only after its own.
    tokio::time::sleep(std::time::Duration::from_millis(1)).await;
    let Err(SubmitError::Storage(cause)) = hit(world, 1).await else { panic!("a command was taken") };
    assert_displaced::<()>(Err(cause.into()), words);
    for read in join_all((0..10).map(|_| world.head())).await {
        assert_displaced(read, words);
    }
    let copy = Site::file();
    assert_displaced(world.backup(copy.path()).await, words);
    assert!(!copy.path().exists());
}

#[tokio::test]
async fn nothing_is_acknowledged_once_a_backup_has_taken_the_worlds_place() -> Test {
    let restores = [
        ("rm world.db*; cp backup.db world.db", "was deleted, moved or replaced"),
        ("mv backup.db world.db", "was deleted, moved or replaced"),
        ("cp backup.db world.db", "was overwritten"),
        ("cp -p backup.db world.db", "was overwritten"),
        ("rm world.db-*; cp backup.db world.db", "was overwritten"),
    ];
    for (restore, cause) in restores {
        let (site, world) = world_with_backup().await;
        let backup = fs::read(site.folder().join("backup.db"))?;
        shell(&site, restore);
        assert_refuses(&world, cause).await;
        assert_displaced(world.close().await, cause);
        assert!(fs::read(site.path())? == backup, "{restore}: the restored file was changed");
    }
    Ok(())
}

#[tokio::test]
async fn an_older_copy_of_the_same_file_is_noticed_too() -> Test {
    let site = Site::file();
    ann_and_bob(&site, Site::builder()).await.0.close().await?;
    shell(&site, "cp world.db old.db");
    let world = site.open().await;
    hit(&world, 1).await?;
    world.close().await?;

    // This handle has written nothing, so its WAL is empty.
    let world = site.open().await;
    shell(&site, "cp old.db world.db");
    assert_refuses(&world, "was overwritten").await;
    Ok(())
}

#[tokio::test]
async fn closing_leaves_alone_the_world_that_has_taken_the_name() -> Test {
    let (site, old) = world_with_backup().await;
    shell(&site, "rm world.db*; cp backup.db world.db");
    let mut successor = Child::start(PROGRAM, &site);
    assert_eq!(successor.ask(json!({"type": "character.create", "character": "cy"}))["position"], 3);
    let _ = old.close().await;
    successor.kill();
    assert_eq!(entries(&site.open().await).await, 3);
    Ok(())
}

#[tokio::test]
async fn commands_in_a_wal_that_is_parted_from_its_file_are_saved() -> Test {
    let mishaps = [
        ("rm world.db-wal world.db-shm", "had its -wal deleted", "world.db"),
        ("rm world.db-wal", "had its -wal deleted", "world.db"),
        ("rm world.db-wal; touch world.db-wal", "had its -wal deleted or replaced", "world.db"),
        ("rm world.db-shm", "had its -shm deleted", "world.db"),
        ("mv world.db new.db", "was deleted, moved or replaced", "new.db"),
        ("mv world.db new.db; ln -s new.db world.db", "was moved", "world.db"),
        ("mkdir new; mv world.db* new", "was deleted, moved or replaced", "new/world.db"),
    ];
    for (mishap, cause, new_name) in mishaps {
        let (site, world) = world_with_backup().await;
        shell(&site, mishap);
        assert_refuses(&world, cause).await;
        let reopened = Site::builder().open_existing(site.folder().join(new_name)).await?;
        assert_eq!(damage(&reopened).await, 30, "{mishap}");
        assert_sound(&reopened).await;
    }
    Ok(())
}

#[tokio::test]
async fn a_wal_that_is_emptied_takes_no_more_commands() {
    let (site, world) = world_with_backup().await;
    shell(&site, ": > world.db-wal");
    assert_refuses(&world, "had its -wal overwritten").await;
}

#[tokio::test]
async fn a_commit_whose_files_go_while_it_is_decided_is_not_acknowledged() -> Test {
    let site = Site::file();
    ann_and_bob(&site, Site::builder()).await.0.close().await?;
    // The writer reads the clock once it has the lock.
    let (path, now) = (site.path().to_owned(), "2030-01-01T00:00:00Z".parse::<turnlog::Timestamp>()?);
    let world = site.open_with(Site::builder().clock(move || fs::remove_file(&path).map_or(now, |()| now))).await;
    let answer = hit(&world, 1).await;
    let Err(SubmitError::OutcomeUnknown(cause)) = answer else { panic!("{answer:?}") };
    assert_eq!(cause.kind(), StorageErrorKind::Displaced);
    Ok(())
}

#[tokio::test]
async fn nobody_opens_a_file_that_another_process_uses_with_other_files() {
    let mishaps = [
        ("rm world.db-wal world.db-shm", "world.db", "is open elsewhere with another -wal"),
        ("rm world.db-shm", "world.db", "is open elsewhere with another -wal or -shm"),
        ("mv world.db new.db", "new.db", "is open elsewhere with another -wal"),
        ("ln world.db link.db", "link.db", "is open elsewhere with another -wal"),
        ("rm world.db world.db-wal; cp backup.db world.db", "world.db", "a world that is still open"),
    ];
    let attempts = mishaps.map(async |(mishap, name, cause)| {
        let (site, _unaware) = world_with_backup().await;
        shell(&site, mishap);
        assert_displaced(Site::builder().open_read_only(site.folder().join(name)).await, cause);
    });
    join_all(attempts).await;
}

#[tokio::test]
async fn a_file_with_two_hard_links_is_not_written_until_it_has_one_again() -> Test {
    let (site, world) = world_with_backup().await;
    let link = site.folder().join("link.db");
    shell(&site, "ln world.db link.db");
    assert_refuses(&world, "more than one hard link").await;
    assert_displaced(Site::builder().open(&link).await, "more than one hard link");
    fs::remove_file(&link)?;
    hit(&world, 1).await?;
    world.close().await?;

    fs::hard_link(site.path(), &link)?;
    assert_eq!(damage(&Site::builder().open_read_only(&link).await?).await, 31);
    Ok(())
}

#[tokio::test]
async fn a_handle_never_follows_a_symbolic_link_to_another_world() -> Test {
    let ((ours, _), (other, _), links) = (world_with_backup().await, world_with_backup().await, Site::file());
    let link = links.folder().join("current");
    let ways = [(Site::path as fn(&Site) -> &Path, link.clone()), (Site::folder, link.join("world.db"))];
    for (target, path) in ways {
        let point_at = |site| {
            let _ = fs::remove_file(&link);
            symlink(target(site), &link)
        };
        point_at(&ours)?;
        let world = Site::builder().open_existing(path).await?;
        point_at(&other)?;
        assert_refuses(&world, "a link has changed").await;
        point_at(&ours)?;
        hit(&world, 1).await?;
    }
    assert_eq!((damage(&ours.open().await).await, damage(&other.open().await).await), (32, 30));
    Ok(())
}

#[tokio::test]
async fn a_program_that_copies_its_own_files_keeps_its_locks() -> Test {
    let (site, world) = world_with_backup().await;
    for suffix in ["db", "db-wal", "db-shm"] {
        fs::copy(site.path().with_extension(suffix), site.folder().join("copy"))?;
    }
    // To the shell it would look as if nobody had the file open, so it would delete the WAL when it ends.
    assert!(Command::new("sqlite3").arg(site.path()).arg(".tables").output()?.status.success());
    let mut other = Child::start(PROGRAM, &site);
    assert_eq!(submit(&world, json!({"type": "character.create", "character": "cy"})).await?.position().get(), 6);
    assert_eq!(other.ask(json!({"type": "character.create", "character": "di"}))["position"], 7);
    other.kill();
    assert_eq!(entries(&world).await, 7);
    assert_sound(&world).await;
    Ok(())
}

#[tokio::test]
async fn closing_a_world_does_not_cost_the_programs_own_connection_its_lock() -> Test {
    let (site, world) = world_with_backup().await;
    let own = site.connect();
    own.execute_batch("SELECT 1 FROM entries")?;
    world.close().await?;
    shell(&site, "sqlite3 world.db .tables; test -e world.db-wal");
    Ok(())
}
