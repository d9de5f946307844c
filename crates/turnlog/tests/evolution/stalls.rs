//! A projection fails on an entry.

use turnlog::{Error, Health, Location, Projection, Query, World};

use crate::{
    releases::{
        first::{self, Pace, Paces, roll},
        tally::{FailingAt, PanickingAt, Tally, totals},
    },
    support::{Test, assert_clean, history, play, start, status},
};

on_both_stores!(
    an_error_stalls_it_alone_until_it_is_mended,
    a_panic_stalls_it_alone_until_it_is_mended,
    a_rebuild_that_stalls_leaves_the_old_tables_serving_and_the_others_rebuilt,
);

async fn an_error_stalls_it_alone_until_it_is_mended(location: &Location) -> Test {
    stalls_alone::<FailingAt<3>>(location).await
}

async fn a_panic_stalls_it_alone_until_it_is_mended(location: &Location) -> Test {
    stalls_alone::<PanickingAt<3>>(location).await
}

async fn stalls_alone<Flawed: Projection>(location: &Location) -> Test {
    let program = first::program().projection::<Flawed>().projection::<Paces>();
    let world = program.open(location).await?;
    play(&world, [start("r1"), roll("r1"), roll("r1"), roll("r1")]).await?;
    assert_stalled_at_3(&world).await?;

    play(&world, [roll("r1")]).await?;
    world.catch_up().await?;
    assert_eq!(status(&world, "paces").await?.lag, 0);
    assert_eq!(world.query(Query::<Pace>::all()).await?, [Pace { race: "r1".into(), moves: 4 }]);
    assert_eq!(history(&world, "r1").await?.len(), 5);
    world.close().await?;

    assert_stalled_at_3(&program.open(location).await?).await?;

    let mended = first::program().projection::<Tally>().projection::<Paces>().open(location).await?;
    assert_eq!(totals(&mended).await?, [5, 5], "each event counts once, in both tables");
    assert_eq!(status(&mended, "tally").await?.health, Health::Ok);
    assert_clean(&mended).await
}

async fn assert_stalled_at_3(world: &World) -> Test {
    let Err(Error::Stalled { projection, position, cause, .. }) = totals(world).await else {
        return Err("the query was answered".into());
    };
    assert_eq!((projection.as_str(), position.get()), ("tally", 3));
    assert!(cause.contains("the abacus broke"), "{cause}");

    let status = status(world, "tally").await?;
    assert_eq!((status.health, status.position.get()), (Health::Stalled, 2));
    assert_eq!(status.cause, Some(format!("position 3: {cause}")));
    Ok(())
}

async fn a_rebuild_that_stalls_leaves_the_old_tables_serving_and_the_others_rebuilt(location: &Location) -> Test {
    let sound = first::program().projection::<Tally>().open(location).await?;
    play(&sound, [start("r1"), roll("r1"), roll("r1")]).await?;
    sound.close().await?;

    let flawed = first::program().projection::<FailingAt<2>>().projection::<Paces>().open(location).await?;
    let rebuilt = flawed.rebuild_all().await;
    assert!(matches!(&rebuilt, Err(Error::Stalled { position, .. }) if position.get() == 2), "{rebuilt:?}");
    assert_eq!(status(&flawed, "paces").await?.position.get(), 3);

    play(&flawed, [roll("r1")]).await?;
    assert_eq!(totals(&flawed).await?, [4, 4]);
    let status = status(&flawed, "tally").await?;
    assert_eq!((status.health, status.rebuilding), (Health::Ok, Some(1.into())));
    Ok(())
}
