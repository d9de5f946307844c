//! Readers ask for the past by its time, and search the log.

use futures_util::{FutureExt, future::try_join_all};
use turnlog::{Timestamp, World};
use turnlog_tests::{Clock, Site, eventually};

use crate::support::{Test, ann_and_bob, go_back, hit};

on_both_stores!(
    a_time_finds_the_last_entry_up_to_it_however_the_clock_has_jumped,
    a_long_log_is_searched_for_a_time_in_steps_and_only_once,
    the_head_is_read_while_every_reader_is_busy
);

/// Each entry's time, from position 1.
async fn times(world: &World) -> Vec<Timestamp> {
    world.log().first(usize::MAX).await.unwrap().iter().map(|entry| entry.time().parse().unwrap()).collect()
}

async fn a_time_finds_the_last_entry_up_to_it_however_the_clock_has_jumped(site: &Site) -> Test {
    let (clock, mut dice) = (Clock::default(), fastrand::Rng::with_seed(7));
    let (writer, _) = ann_and_bob(site, clock.drive(Site::builder())).await;
    for round in 0..4 {
        if round == 3 {
            go_back(site, 700);
            clock.jump(-1000);
        }
        for _ in 0..20 {
            clock.jump(dice.i64(-40..60));
            try_join_all((0..dice.usize(1..60)).map(|_| hit(&writer, 0).into_future())).await?;
        }
        let times = times(&writer).await;
        let around = |time: &Timestamp| [*time, Timestamp::from_unix_micros(time.unix_micros() - 1)];
        let mut asked = Vec::from_iter(times.iter().flat_map(around));
        asked.sort();
        asked.dedup();
        // The one has learned the log as it grew, and the other learns it from its end.
        for world in [&writer, &site.open().await] {
            for &time in asked.iter().rev() {
                let expected = times.iter().rposition(|&stamped| stamped <= time).map_or(0, |index| index + 1);
                assert_eq!(world.position_at(time).await?.get(), expected as u64, "round {round}, {time}");
            }
        }
    }
    Ok(())
}

async fn a_long_log_is_searched_for_a_time_in_steps_and_only_once(site: &Site) -> Test {
    let clock = Clock::default();
    let ((world, faults), start) = (ann_and_bob(site, clock.drive(Site::builder())).await, clock.now());
    assert_eq!(world.position_at(start).await?.get(), 2);
    clock.jump(1);
    try_join_all((0..9000).map(|_| hit(&world, 0).into_future())).await?;

    for world in [world, site.open_with(faults.afflict(Site::builder())).await] {
        let before = faults.transactions_begun();
        assert_eq!(world.position_at(start).await?.get(), 2);
        assert!(faults.transactions_begun() - before > 1);
        let before = faults.times_read();
        assert_eq!(world.position_at(start).await?.get(), 2);
        assert!(faults.times_read() - before <= 256);
    }
    Ok(())
}

async fn the_head_is_read_while_every_reader_is_busy(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    // Nobody polls them again, so those that had to queue keep the turns that they are given.
    let mut reads = Vec::from_iter((0..2000).map(|_| Box::pin(tokio::task::unconstrained(world.now()))));
    reads.retain_mut(|read| read.now_or_never().is_none());
    assert_eq!(eventually(world.head()).await?.position().get(), 2);
    Ok(())
}
