//! The clock jumps, or stands still.

use std::collections::BTreeSet;

use turnlog::{
    HistoryLine, Id, World,
    character::Character,
    duel::{Duel, keep_deadlines},
};
use turnlog_tests::{Clock, Site, assert_sound, eventually};

use crate::support::{Test, ann_and_bob, hit, in_one_batch, waiting_duel};

on_both_stores!(
    the_order_of_entries_holds_whatever_the_clock_shows,
    new_deadlines_fire_after_any_jump,
    duels_that_start_at_one_instant_get_different_seeds,
);

const JUMPS: [i64; 4] = [-3600, Clock::YEAR, -Clock::YEAR, 0];

async fn the_order_of_entries_holds_whatever_the_clock_shows(site: &Site) -> Test {
    let clock = Clock::default();
    let (world, _) = ann_and_bob(site, clock.drive(Site::builder())).await;
    let mut expected = vec![(2, clock.now())];
    for (position, jump) in (3..).zip(JUMPS) {
        clock.jump(jump);
        assert_eq!(hit(&world, 1).await?.position().get(), position);
        expected.push((position, clock.now()));
    }
    let history = world.query(HistoryLine::of(Id::<Character>::new("bob")?)).await?;
    assert_eq!(Vec::from_iter(history.iter().map(|line| (line.position().get(), line.time()))), expected);
    assert_sound(&world).await;
    Ok(())
}

async fn first_turn(world: &World, duel: &str) {
    let mut entries = world.log().stream(Id::<Duel>::new(duel).unwrap()).of_type("duel.turn_fought").follow();
    assert_eq!(eventually(entries.next()).await.unwrap().unwrap().actor(), Some("deadline"));
}

async fn new_deadlines_fire_after_any_jump(site: &Site) -> Test {
    let clock = Clock::default();
    let world = site.open_with(clock.drive(Site::builder())).await;
    let keeper = tokio::spawn(keep_deadlines(world.clone()));
    for jump in JUMPS {
        clock.jump(jump);
        let duel = jump.to_string();
        world.submit(waiting_duel(&world, &duel).await).await?;
        assert_eq!(world.state::<Duel>(&duel).await?.deadline.unwrap().since(clock.now()).as_secs(), 60);
        clock.jump(60);
        first_turn(&world, &duel).await;
    }
    world.close().await?;
    Ok(keeper.await??)
}

async fn duels_that_start_at_one_instant_get_different_seeds(site: &Site) -> Test {
    let clock = Clock::default();
    let (world, faults) = ann_and_bob(site, clock.drive(Site::builder())).await;
    let starts = [waiting_duel(&world, "a").await, waiting_duel(&world, "b").await];
    in_one_batch((&world, &faults), None, starts.map(|start| world.submit(start))).await;
    world.close().await?;
    let world = site.open_with(clock.drive(Site::builder())).await;
    world.submit(waiting_duel(&world, "c").await).await?;

    let starts = world.log().of_type("duel.start").first(9).await?;
    assert_eq!(BTreeSet::from_iter(starts.iter().map(|start| start.time())).len(), 1);
    assert_eq!(BTreeSet::from_iter(starts.iter().map(|start| start.seed())).len(), 3);
    Ok(())
}
