//! Forks and backups.

use std::fs;

use turnlog::{Error, FaultKind, Location, World, game::Game};

use super::files;
use crate::{
    forgery::{Victim, built_in, export_of, faults, play},
    support::{Clock, Scratch, Test},
};

#[tokio::test]
async fn a_fork_begins_as_its_source_and_then_goes_its_own_way() -> Test {
    let (victim, scratch) = (Victim::new().await?, Scratch::new()?);
    let world = victim.read_only().await?;
    let fork = world.fork(2, &scratch.path).await?;
    let (all, forked) = (export_of(&world).await?, export_of(&fork).await?);
    assert!(forked.lines().eq(all.lines().take(2)));

    play(&fork, r#"{"type":"game.kill_zombie","game":"g","survivor":"Zoë","count":9}"#).await?;
    assert_ne!(fork.state::<Game>("g").await?.level, world.state::<Game>("g").await?.level);
    assert!(fork.audit().await?.is_clean());
    assert_eq!(world.head().await?, victim.head);
    Ok(())
}

#[tokio::test]
async fn a_fork_is_taken_at_a_position_or_a_time_that_the_log_has_reached() -> Test {
    let (clock, scratch) = (Clock::new(), Scratch::new()?);
    let world = clock.builder().in_memory().await?;
    play(&world, r#"{"type":"game.start","game":"g"}"#).await?;
    let (then, head) = (clock.now(), world.head().await?);
    clock.jump(60);
    play(&world, r#"{"type":"game.start","game":"h"}"#).await?;

    assert_eq!(world.fork(then, Location::memory()).await?.head().await?, head);
    assert_eq!(world.fork(0, Location::memory()).await?.head().await?.position().get(), 0);
    assert!(matches!(world.fork(3, &scratch.path).await, Err(Error::PastHead { .. })));
    assert_eq!(files(&scratch)?, [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_backup_has_the_log_the_read_models_and_the_consumers_positions() -> Test {
    let (victim, scratch) = (Victim::new().await?, Scratch::new()?);
    let world = victim.open().await?;
    let mut mailer = world.subscribe().durable("mailer").await?;
    mailer.next().await.transpose()?;
    mailer.acknowledge().await?;

    assert_eq!(world.backup(&scratch.path).await?, victim.head);
    assert_eq!(files(&scratch)?, ["world.db"]);
    let copy = built_in().open_read_only(&scratch.path).await?;
    assert_eq!(export_of(&copy).await?, export_of(&world).await?);
    assert_eq!(copy.query_table("levels").await?.len(), 5);
    assert_eq!(copy.consumers().await?, [("mailer".to_owned(), 1.into())].into());
    assert!(world.fork(9, Location::memory()).await?.consumers().await?.is_empty());
    Ok(())
}

#[tokio::test]
async fn a_damaged_entry_is_backed_up_as_it_stands_and_can_be_forked_away_from() -> Test {
    let damaged = Victim::new().await?.edited("UPDATE events SET data = '{' WHERE position = 7")?;
    let (world, scratch) = (damaged.read_only().await?, Scratch::new()?);
    world.backup(&scratch.path).await?;
    let report = World::open(&scratch.path).await?.audit().await?;
    assert_eq!(faults(&report).first(), Some(&(FaultKind::WrongHash, 7)));
    assert!(world.fork(6, Location::memory()).await?.audit().await?.is_clean());
    Ok(())
}

#[tokio::test]
async fn nothing_is_overwritten() -> Test {
    let (victim, empty, text) = (Victim::new().await?, Scratch::new()?, Scratch::new()?);
    let world = victim.read_only().await?;
    World::open(&empty.path).await?.close().await?;
    fs::write(&text.path, "notes")?;
    for path in [&victim.copy()?.scratch.path, &empty.path, &text.path] {
        let before = fs::read(path)?;
        assert!(matches!(world.backup(path).await, Err(Error::Occupied(_))));
        assert!(matches!(world.fork(1, path).await, Err(Error::Occupied(_))));
        assert!(fs::read(path)? == before);
    }
    assert!(matches!(world.backup(&victim.scratch.path).await, Err(Error::Occupied(_))));
    Ok(())
}

#[tokio::test]
async fn a_file_that_appears_while_the_copy_is_made_is_not_overwritten_either() -> Test {
    let (victim, scratch) = (Victim::new().await?, Scratch::new()?);
    let path = scratch.path.clone();
    let backup = victim.read_only().await?.backup(&scratch.path);
    let result = backup.on_progress(move |_| fs::write(&path, "notes").unwrap()).await;
    assert!(matches!(result, Err(Error::Occupied(_))), "{result:?}");
    assert_eq!((fs::read_to_string(&scratch.path)?.as_str(), files(&scratch)?.len()), ("notes", 1));
    Ok(())
}

#[tokio::test]
async fn the_journal_of_a_deleted_world_is_not_played_into_a_new_one() -> Test {
    let (victim, crashed, scratch) = (Victim::new().await?, Scratch::new()?, Scratch::new()?);
    let other = World::open(&crashed.path).await?;
    play(&other, r#"{"type":"game.start","game":"other"}"#).await?;
    fs::copy(crashed.path.with_extension("db-wal"), scratch.path.with_extension("db-wal"))?;

    victim.read_only().await?.backup(&scratch.path).await?;
    let report = World::open(&scratch.path).await?.audit().head(victim.head).await?;
    assert!(report.is_clean(), "{report:?}");
    Ok(())
}

#[tokio::test]
async fn a_missing_folder_is_named() -> Test {
    let scratch = Scratch::new()?;
    let error = World::in_memory().await?.backup(scratch.path.join("copy.db")).await.err().ok_or("it was made")?;
    assert!(error.to_string().ends_with("copy.db cannot be created: its folder does not exist"), "{error}");
    Ok(())
}

#[tokio::test]
async fn no_copy_is_put_where_sqlite_would_delete_it_as_a_journal() -> Test {
    let (scratch, world) = (Scratch::new()?, World::in_memory().await?);
    world.backup(scratch.path.with_file_name("nightly-journal")).await?;
    world.backup(&scratch.path).await?;
    // An empty one is as much in use.
    std::fs::File::create(scratch.path.with_extension("db-wal"))?;
    for ending in ["db-wal", "db-shm", "db-journal"] {
        let error = world.backup(scratch.path.with_extension(ending)).await.err().ok_or("it was made")?;
        assert!(error.to_string().contains("SQLite would delete it"), "{error}");
    }
    Ok(())
}
