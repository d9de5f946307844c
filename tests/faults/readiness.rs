//! A world says when it cannot do its work, and when it can again.

use std::time::Duration;

use futures_util::future::join_all;
use turnlog::World;
use turnlog_tests::{Clock, Fault, Site, assert_sound, eventually};

use crate::support::{Test, ann_and_bob, assert_says, hit, waiting_duel};

on_both_stores!(
    a_world_whose_commits_fail_is_not_ready_until_one_would_succeed,
    a_world_that_newer_rules_have_written_to_is_not_ready,
    a_world_that_is_opened_for_reading_is_not_ready,
    a_world_whose_timers_do_not_run_is_not_ready,
    a_database_that_hangs_keeps_no_check_of_readiness_waiting,
    a_timer_that_nobody_sends_shows_as_late,
);

/// On a busy machine a check may be late, so this waits for the cause. With `None` it waits for readiness.
async fn until(world: &World, cause: Option<&str>) {
    eventually(async {
        loop {
            match (world.ensure_ready().await, cause) {
                (Ok(()), None) => return,
                (Err(found), Some(cause)) if found.to_string().contains(cause) => return,
                (Ok(()), Some(cause)) => panic!("it is ready in spite of: {cause}"),
                (Err(_), _) => tokio::time::sleep(Duration::from_millis(10)).await,
            }
        }
    })
    .await;
}

/// Only the rules without timers, so that no timekeeper takes part in a plan of faults.
fn timeless() -> turnlog::WorldBuilder {
    World::builder().rules::<turnlog::character::Rules>().catch_up_every(None)
}

async fn a_world_whose_commits_fail_is_not_ready_until_one_would_succeed(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, timeless()).await;
    until(&world, None).await;
    (0..100).for_each(|_| faults.fail(Fault::FailedCommit));
    hit(&world, 1).await.unwrap_err();
    until(&world, Some("commands cannot be stored: injected")).await;
    until(&world, Some("commands cannot be stored: injected")).await;

    faults.clear();
    until(&world, None).await;
    assert_eq!(site.count("SELECT count(*) FROM agenda"), 0);
    assert_sound(&world).await;
    Ok(())
}

async fn a_world_that_newer_rules_have_written_to_is_not_ready(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, timeless()).await;
    site.run_sql("UPDATE versions SET version = 99")?;
    until(&world, Some("version 99 of the rules `character`")).await;
    Ok(())
}

async fn a_world_that_is_opened_for_reading_is_not_ready(site: &Site) -> Test {
    ann_and_bob(site, timeless()).await.0.close().await?;
    until(&timeless().open_read_only(site.location().clone()).await?, Some("commands cannot be stored")).await;
    Ok(())
}

async fn a_world_whose_timers_do_not_run_is_not_ready(site: &Site) -> Test {
    let world = site.open().await;
    until(&world, Some("timers are not running")).await;
    tokio::spawn(world.keep_time());
    until(&world, None).await;
    site.run_sql("ALTER TABLE agenda RENAME COLUMN wake TO lost")?;
    until(&world, Some("timers cannot be read")).await;
    Ok(world.close().await?)
}

async fn a_database_that_hangs_keeps_no_check_of_readiness_waiting(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, timeless()).await;
    let (holds, begun) = (Vec::from_iter((0..10).map(|_| faults.hold())), faults.transactions_begun());
    for verdict in eventually(join_all((0..200).map(|_| world.ensure_ready()))).await {
        assert_says(verdict.unwrap_err(), "did not answer");
    }
    assert!(faults.transactions_begun() - begun <= 4);
    drop(holds);
    until(&world, None).await;
    Ok(())
}

async fn a_timer_that_nobody_sends_shows_as_late(site: &Site) -> Test {
    let clock = Clock::default();
    let world = site.open_with(clock.drive(Site::builder())).await;
    world.submit(waiting_duel(&world, "d1").await).await?;
    clock.jump(70);
    let vitals = world.vitals().await?;
    assert_eq!((vitals.timers, vitals.failing_timers, vitals.timer_lag.as_secs()), (1, 0, 10));
    assert_eq!((vitals.sealed, vitals.kept_head), (None, None));
    Ok(())
}
