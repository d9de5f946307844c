//! Timers go on beside damage, finish what players leave, and give way to players.

use futures_util::future::try_join_all;
use turnlog::{
    Id, World,
    duel::{Choose, Decision, Duel, DuelState, Side, Start, Troop, Tuning, Turn},
};
use turnlog_tests::{Clock, Site, assert_sound, eventually};

use crate::support::{Test, ann_and_bob, assert_says, hit, muster, waiting_duel};

on_both_stores!(
    a_damaged_duel_stops_no_other_timer,
    a_duel_whose_players_chose_and_left_goes_on_at_the_deadline,
    overdue_timers_never_turn_a_player_away,
);

async fn until_its_timer_fires(world: &World, duel: &str) -> Test {
    let mut entries = world.log().stream(Id::<Duel>::new(duel)?).actor("deadline".parse()?).follow();
    eventually(entries.next()).await.ok_or("the world was closed")??;
    Ok(())
}

async fn a_damaged_duel_stops_no_other_timer(site: &Site) -> Test {
    let clock = Clock::default();
    let world = site.open_with(clock.drive(Site::builder())).await;
    for duel in ["older", "damaged"] {
        world.submit(waiting_duel(&world, duel).await).await?;
    }
    world.close().await?;
    site.run_sql(match site.is_file() {
        true => "DROP TRIGGER events_refuse_update",
        false => "ALTER TABLE events DISABLE TRIGGER USER",
    })?;
    site.run_sql("UPDATE events SET data = '{}' WHERE stream = 'duel/damaged' AND type = 'duel.decision_required'")?;

    // First the agenda still holds the damaged duel's timer. Then it must be found in the log, as in a backup.
    for (round, loss) in [("with", ""), ("without", "DROP TABLE agenda; DROP TABLE view_waiting_duels")] {
        site.run_sql(loss)?;
        let world = site.open_with(clock.drive(Site::builder())).await;
        let keeper = tokio::spawn(world.keep_time());
        world.submit(waiting_duel(&world, round).await).await?;
        clock.jump(60);
        until_its_timer_fires(&world, round).await?;
        until_its_timer_fires(&world, "older").await?;

        let failing = async {
            loop {
                match world.timers(1).await?.pop() {
                    Some(timer) if timer.cause.is_some() => return Ok::<_, turnlog::Error>(timer),
                    _ => tokio::task::yield_now().await,
                }
            }
        };
        let failing = eventually(failing).await?;
        assert_eq!(failing.stream.as_str(), "duel/damaged");
        assert_says(failing.cause.unwrap(), "duel.decision_required");
        assert!(loss.is_empty() || world.query_table("waiting_duels").await.is_err());
        // It reports the stalled read model.
        let _ = world.close().await;
        keeper.await?;
    }
    Ok(())
}

async fn a_duel_whose_players_chose_and_left_goes_on_at_the_deadline(site: &Site) -> Test {
    let clock = Clock::default();
    let world = site.open_with(clock.drive(Site::builder())).await;
    tokio::spawn(world.keep_time());
    for (duel, turns_fought) in [("chosen", 0), ("half fought", 1)] {
        let troops = ["attacker", "defender"].map(|side| format!("{duel} {side}"));
        muster(&world, &[&troops[0], &troops[1]]).await;
        let tuning = Tuning::default().decide_first(true).max_turns(3)?;
        world.submit(Start::new(duel, &troops[0], &troops[1])?.tuning(tuning).decision_seconds(1)?).await?;
        for side in Side::BOTH {
            world.submit(Choose::new(duel, side, Decision::Skill)?).await?;
        }
        for _ in 0..turns_fought {
            world.submit(Turn::new(duel)?).await?;
        }

        clock.jump(1);
        until_its_timer_fires(&world, duel).await?;
        let state = world.state::<Duel>(duel).await?;
        assert_eq!((state.state, state.attacker.decision), (DuelState::Ended, Some(Decision::Skill)));
        for troop in &troops {
            assert_eq!(world.state::<Troop>(troop).await?.duel, None);
        }
    }
    assert_sound(&world).await;
    Ok(world.close().await?)
}

async fn overdue_timers_never_turn_a_player_away(site: &Site) -> Test {
    const OVERDUE: usize = 400;
    let clock = Clock::default();
    let world = &site.open_with(clock.drive(Site::builder())).await;
    let start = async |duel: usize| world.submit(waiting_duel(world, &duel.to_string()).await).await;
    try_join_all((0..OVERDUE).map(start)).await?;
    world.close().await?;
    clock.jump(60);

    let (world, faults) = ann_and_bob(site, clock.drive(Site::builder()).queue_capacity(1)).await;
    let fired = async || world.log().of_type("duel.play").first(2 * OVERDUE).await.unwrap();
    // Keeping time begins with a write of its own. The next one is the first batch of timers.
    faults.pass(1);
    let mut hold = faults.hold();
    tokio::spawn(world.keep_time());
    hold.reached().await;
    let first = hit(&world, 1).try_enqueue();
    drop(hold);
    let first = first.await?.position();

    let keep_sending = async {
        while fired().await.len() < OVERDUE {
            hit(&world, 0).try_enqueue().await.unwrap();
        }
    };
    eventually(keep_sending).await;
    let fired = fired().await;
    assert_eq!(fired.len(), OVERDUE);
    assert!(fired.iter().filter(|timer| timer.position() < first).count() < OVERDUE / 2);
    Ok(world.close().await?)
}
