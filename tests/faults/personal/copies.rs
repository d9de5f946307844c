//! Backups, forks, exports and imports carry the values, and the erasures.

use std::{io::Cursor, sync::Once};

use futures_util::future::try_join_all;
use turnlog::{Location, Progress, SigningKey, World, character::Create};
use turnlog_tests::{Faults, Site, assert_sound};

use super::{builder, chatting, erasing::forget_between_two_commands, exported, open_chat, player, say, sentences};
use crate::support::{Test, assert_says, entries};

on_both_stores!(
    every_copy_has_the_values_and_the_erasures,
    a_fork_from_before_an_erasure_gets_that_erasure,
    a_copy_during_which_a_player_is_forgotten_has_the_erasure,
);

async fn every_copy_has_the_values_and_the_erasures(site: &Site) -> Test {
    let (world, folder) = (chatting(site).await, tempfile::tempdir()?);
    say(&world, "ann", "gone").await?;
    say(&world, "bob", "kept \"é\"\n ").await?;
    world.forget(&player("ann")).await?;
    say(&world, "ann", "new").await?;
    let (export, elsewhere) = (exported(&world).await, if site.is_file() { Site::file() } else { Site::schema() });
    assert_eq!(export.lines().filter(|line| !line.starts_with(r#"{"hash":"#)).count(), 3);

    world.backup(folder.path().join("backup.db")).await?;
    for copy in [
        builder().open(folder.path().join("backup.db")).await?,
        builder().import(elsewhere.location(), Cursor::new(export.clone())).await?,
        world.fork(world.head().await?.position(), Location::memory()).await?,
    ] {
        assert_eq!(exported(&copy).await, export);
        assert_eq!(sentences(&copy).await, ["(erased)", "kept \"é\"\n ", "new"]);
        copy.forget(&player("bob")).await?;
        assert_eq!(sentences(&copy).await, ["(erased)", "(erased)", "new"]);
        assert_sound(&copy).await;
    }

    let misplaced = export.replace(r#"{"personal":{"position":3"#, r#"{"personal":{"position":2"#);
    let refused = builder().import(Location::memory(), Cursor::new(misplaced)).await.unwrap_err();
    assert_says(refused, "line 5: the personal value is damaged");
    Ok(())
}

async fn a_fork_from_before_an_erasure_gets_that_erasure(site: &Site) -> Test {
    let world = site.open_with(builder().key(SigningKey::generate("example.org/chat")?)).await;
    open_chat(&world, "c1").await;
    say(&world, "ann", "hers").await?;
    say(&world, "bob", "his").await?;
    let before = world.head().await?;
    world.revoke(&player("ann")).await?;
    for id in ["cy", "ann", "ann"] {
        world.forget(&player(id)).await?;
    }

    let fork = world.fork(before.position(), Location::memory()).await?;
    assert_eq!((sentences(&fork).await, entries(&fork).await), (vec!["(erased)".to_owned(), "his".to_owned()], 4));
    assert!(fork.audit().head(before).await?.is_clean());
    say(&fork, "ann", "again").await?;
    assert_sound(&fork).await;
    assert_eq!(entries(&world.fork(turnlog::Position::from(1), Location::memory()).await?).await, 1);
    Ok(())
}

/// Ann has one value in the first page of entries, and one in the second.
pub(super) async fn with_values_on_two_pages(site: &Site) -> World {
    let world = chatting(site).await;
    say(&world, "ann", "early").await.unwrap();
    let filler = (0..1024).map(|number| world.submit(Create::new(format!("c{number}")).unwrap()).into_future());
    try_join_all(filler).await.unwrap();
    say(&world, "ann", "late").await.unwrap();
    world
}

/// For a task's progress, which is reported between its pages.
pub(super) fn forget_ann_once(world: &World) -> impl Fn(Progress) + Send + Sync + 'static {
    let (world, runtime, once) = (world.clone(), tokio::runtime::Handle::current(), Once::new());
    move |_| once.call_once(|| drop(runtime.block_on(world.forget(&player("ann")).into_future()).unwrap()))
}

async fn a_copy_during_which_a_player_is_forgotten_has_the_erasure(site: &Site) -> Test {
    let (world, folder) = (with_values_on_two_pages(site).await, tempfile::tempdir()?);
    let twin = world.fork(world.head().await?.position(), Location::memory()).await?;
    let export = twin.export(Vec::new()).on_progress(forget_ann_once(&twin)).await?;
    assert!(builder().audit_export(Cursor::new(export.clone())).await?.is_clean());
    world.backup(folder.path().join("backup.db")).on_progress(forget_ann_once(&world)).await?;
    for copy in [
        builder().import(Location::memory(), Cursor::new(export)).await?,
        builder().open(folder.path().join("backup.db")).await?,
    ] {
        assert_eq!(sentences(&copy).await, ["(erased)"; 2]);
        assert!(copy.audit().skip_derived().await?.is_clean());
    }
    Ok(())
}

#[tokio::test]
async fn a_sealed_export_during_which_a_player_is_forgotten_ends_with_a_whole_commit() -> Test {
    let (faults, key, site) = (Faults::default(), SigningKey::generate("example.org/chat")?, Site::file());
    let world = site.open_with(faults.afflict(builder().key(key.clone()))).await;
    open_chat(&world, "c1").await;
    say(&world, "ann", "hi").await?;
    let (twin, runtime, once) = (world.clone(), tokio::runtime::Handle::current(), Once::new());
    let forget = move |_| {
        once.call_once(|| assert_eq!(runtime.block_on(forget_between_two_commands(&twin, &faults, None)), [true; 3]))
    };
    let export = world.export(Vec::new()).on_progress(forget).await?;
    let report = builder().audit_export(Cursor::new(export)).trust(key.public_key()).await?;
    assert!(report.is_clean() && report.head == world.head().await?, "{report:?}");
    Ok(())
}
