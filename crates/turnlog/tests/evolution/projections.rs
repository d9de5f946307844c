//! A read model is new, or has a new version.

use std::time::Duration;

use turnlog::{Error, Health, Location, Query, World};

use crate::{
    releases::{
        first,
        second::{self, Pace, Paces, Race, Rules},
    },
    support::{Test, assert_clean, play, start, status},
};

on_both_stores!(
    a_new_projection_catches_up_on_an_old_world,
    a_higher_version_rebuilds_with_no_query_asking,
    an_older_program_does_not_fight_over_a_newer_version,
    an_older_program_leaves_a_newer_versions_rebuild_alone,
);

async fn a_new_projection_catches_up_on_an_old_world(location: &Location) -> Test {
    let old = first::program().open(location).await?;
    play(&old, [start("r1"), first::roll("r1"), first::roll("r1"), first::roll("r1"), start("r2")]).await?;
    old.close().await?;

    let world = World::builder().rules::<Rules>().projection::<Paces>().open(location).await?;
    let leaders = world.query(Query::<Pace>::all().at_least("moves", 3).descending("squares").limit(10)).await?;

    assert_eq!(leaders, [Pace { race: "r1".into(), moves: 3, squares: world.state::<Race>("r1").await?.square }]);
    assert_clean(&world).await
}

async fn a_higher_version_rebuilds_with_no_query_asking(location: &Location) -> Test {
    let old = first::program().projection::<first::Paces>().open(location).await?;
    play(&old, [start("r1"), first::roll("r1")]).await?;
    old.close().await?;

    let reader = second::program().projection::<Paces>().open_read_only(location).await?;
    assert_eq!(status(&reader, "paces").await?.health, Health::Building);

    let pause = Duration::from_millis(10);
    let new = second::program().projection::<Paces>().catch_up_every(pause).open(location).await?;
    let rebuilt = async {
        while status(&reader, "paces").await?.health != Health::Ok {
            tokio::time::sleep(pause).await;
        }
        Test::Ok(())
    };
    tokio::time::timeout(Duration::from_secs(120), rebuilt).await??;

    let squares = new.state::<Race>("r1").await?.square;
    assert_eq!(reader.query(Query::<Pace>::all()).await?, [Pace { race: "r1".into(), moves: 1, squares }]);
    assert_clean(&new).await
}

async fn an_older_program_does_not_fight_over_a_newer_version(location: &Location) -> Test {
    let old = first::program().projection::<first::Paces>().open(location).await?;
    play(&old, [start("r1")]).await?;
    old.catch_up().await?;
    let new = second::program().projection::<Paces>().open(location).await?;
    new.catch_up().await?;

    play(&old, [first::roll("r1")]).await?;
    old.catch_up().await?;
    let asked = old.query(Query::<first::Pace>::all()).await;
    assert!(matches!(&asked, Err(Error::Outdated(why)) if why.contains("`paces` is at version 2")), "{asked:?}");
    assert!(matches!(old.rebuild::<first::Paces>().await, Err(Error::Outdated(_))));
    assert_eq!(status(&old, "paces").await?.health, Health::Outdated);
    old.close().await?;

    let untouched = status(&new, "paces").await?;
    assert_eq!((untouched.health, untouched.position.get(), untouched.rebuilding), (Health::Ok, 1, None));
    assert_eq!(new.query(Query::<Pace>::all().equal("moves", 1)).await?.len(), 1);
    Ok(())
}

async fn an_older_program_leaves_a_newer_versions_rebuild_alone(location: &Location) -> Test {
    let old = first::program().projection::<first::Paces>().open(location).await?;
    play(&old, [start("r1")]).await?;
    old.catch_up().await?;

    // With no time to wait, its query only begins the new tables.
    let new = second::program().projection::<Paces>().query_timeout(Duration::ZERO).open(location).await?;
    let asked = new.query(Query::<Pace>::all()).await;
    assert!(matches!(&asked, Err(Error::Behind { head, .. }) if head.get() == 1), "{asked:?}");

    play(&old, [first::roll("r1")]).await?;
    assert_eq!(old.query(Query::<first::Pace>::all()).await?, [first::Pace { race: "r1".into(), moves: 1 }]);
    assert!(matches!(old.rebuild::<first::Paces>().await, Err(Error::Outdated(_))));
    assert!(status(&new, "paces").await?.rebuilding.is_some());
    Ok(())
}
