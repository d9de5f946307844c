//! Worlds that cannot be written: for lack of room, of permission, or of a lock that somebody else keeps.

use std::{
    fs::{self, Permissions},
    os::unix::{
        fs::{PermissionsExt, chown},
        process::CommandExt,
    },
    path::Path,
    process::Command,
    time::Duration,
};

use futures_util::future::join_all;
use serde_json::{Value, json};
use turnlog::{Error, StorageErrorKind, SubmitError};
use turnlog_tests::{Site, assert_sound, child::Child, eventually};

use crate::support::{PROGRAM, Test, ann_and_bob, assert_says, damage, entries, hit, submit};

fn create(id: impl ToString) -> Value {
    json!({"type": "character.create", "character": id.to_string(), "key": id.to_string()})
}

#[tokio::test]
async fn a_full_disk_is_named_and_loses_nothing_and_work_resumes_once_there_is_room() {
    let site = Site::file();
    // The signal would end the process, which a full disk does not do.
    let mut shell = Command::new("sh");
    shell.args(["-c", r#"trap '' XFSZ; exec "$0" "$@""#, PROGRAM]);
    let (mut child, mut stored) = (Child::start_as(shell, &site), 0);

    // The limits cut a commit at different places.
    for (room, rebuilds) in [0, 1_000, 10_000, 50_001].into_iter().flat_map(|room| [(room, true), (room, false)]) {
        assert_eq!(child.ask("query")["rows"], stored);
        child.ask(format!("limit {}", fs::metadata(site.path().with_extension("db-wal")).unwrap().len() + room));
        let failure = loop {
            match child.ask(create(stored)) {
                answer if answer["status"] == "accepted" => stored += 1,
                answer => break answer,
            }
        };
        assert_eq!(failure["code"], "storage");
        assert_says(&failure["message"], "the disk is full");
        // Without a rebuild the retry comes straight after the failed commit.
        if rebuilds {
            assert_says(&child.ask("rebuild")["message"], "the disk is full");
        }
        assert_eq!(site.count("SELECT count(*) FROM entries"), stored);

        child.ask("limit none");
        let retry = child.ask(create(stored));
        stored += 1;
        assert_eq!((&retry["position"], &retry["repeat"]), (&json!(stored), &Value::Null));
    }
    child.ask("limit 1");
    assert_eq!(child.ask(create("lost"))["code"], "storage");
    child.kill();

    let world = site.open().await;
    assert_eq!(entries(&world).await, stored.cast_unsigned());
    assert_sound(&world).await;
}

/// A child that permissions apply to, which they do not to root. It owns the world and its folder.
fn unprivileged_child(site: &Site, programs: &Path) -> Child {
    const NOBODY: u32 = 65534;
    if !rustix::process::geteuid().is_root() {
        return Child::start(PROGRAM, site);
    }
    for path in [site.path(), site.path().parent().unwrap()] {
        chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
    }
    // The build folder may be closed to that user. A copy made in this process could be open for writing in another
    // test's child just when it is to be run.
    set_mode(programs, 0o755);
    assert!(Command::new("cp").arg(PROGRAM).arg(programs.join("child")).status().unwrap().success());
    set_mode(&programs.join("child"), 0o755);
    let mut command = Command::new(programs.join("child"));
    command.uid(NOBODY).gid(NOBODY);
    Child::start_as(command, site)
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

async fn while_read_only(modes: (u32, u32)) -> Test {
    let (site, programs) = (Site::file(), tempfile::tempdir()?);
    ann_and_bob(&site, Site::builder()).await.0.close().await?;
    let (before, folder) = (fs::read(site.path())?, site.path().parent().unwrap());
    set_mode(site.path(), modes.0);
    set_mode(folder, modes.1);

    let mut child = unprivileged_child(&site, programs.path());
    for _ in 0..2 {
        assert_eq!(child.ask("query")["rows"], 2);
        let failure = child.ask(create("cy"));
        assert_eq!(failure["code"], "storage");
        assert_says(&failure["message"], "read-only");
    }
    assert!(fs::read(site.path())? == before);

    set_mode(site.path(), 0o644);
    set_mode(folder, 0o755);
    let retry = child.ask(create("cy"));
    assert_eq!(retry["position"], 3, "{retry}");
    assert_eq!(child.ask("query")["rows"], 3);
    child.finish();
    assert_sound(&site.open().await).await;
    Ok(())
}

#[tokio::test]
async fn a_read_only_file_can_be_read_and_is_written_once_it_may_be() -> Test {
    while_read_only((0o444, 0o755)).await
}

#[tokio::test]
async fn a_world_in_a_read_only_folder_can_be_read_and_is_written_once_it_may_be() -> Test {
    while_read_only((0o644, 0o555)).await?;
    while_read_only((0o444, 0o555)).await
}

#[tokio::test]
async fn a_lock_that_another_program_keeps_is_named_and_work_resumes_once_it_lets_go() -> Test {
    let site = Site::file();
    let (world, _) = ann_and_bob(&site, Site::builder().storage_timeout(Duration::from_millis(400))).await;
    let other_program = site.connect();
    other_program.execute_batch("BEGIN IMMEDIATE")?;

    // If each waited its own time in turn, they would outlast the test's patience.
    let rebuilds = join_all((0..400).map(|_| world.rebuild_all().into_future()));
    let (rebuilds, command) = eventually(async { tokio::join!(rebuilds, hit(&world, 1).key("k")) }).await;
    let Err(SubmitError::Storage(cause)) = command else { panic!("{command:?}") };
    assert_eq!(cause.kind(), StorageErrorKind::Busy);
    assert_says(&cause, "is held by another program");
    assert!(rebuilds.iter().all(|rebuild| matches!(rebuild, Err(Error::Storage(other)) if *other == cause)));
    assert_eq!(damage(&world).await, 0);

    drop(other_program);
    assert!(!hit(&world, 1).key("k").await?.is_repeat());
    assert_sound(&world).await;
    Ok(())
}

#[tokio::test]
async fn a_reader_who_may_not_write_sees_what_the_owner_writes_and_is_not_in_the_way() -> Test {
    let (site, programs) = (Site::file(), tempfile::tempdir()?);
    ann_and_bob(&site, Site::builder()).await.0.close().await?;
    set_mode(site.path(), 0o444);
    let mut reader = unprivileged_child(&site, programs.path());
    assert_eq!(reader.ask("query")["rows"], 2);
    assert_eq!(fs::read_dir(site.path().parent().unwrap())?.count(), 1, "it must leave no WAL");

    set_mode(site.path(), 0o644);
    let owner = site.open().await;
    submit(&owner, create("cy")).await?;
    owner.catch_up().await?;
    set_mode(site.path(), 0o444);
    assert_eq!(reader.ask("query")["rows"], 3, "the new row is in the owner's WAL");
    Ok(())
}
