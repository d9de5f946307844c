use futures_util::future::join_all;
use serde_json::json;
use turnlog::{DerivedData, Location, World};
use turnlog_tests::{Clock, Site, assert_sound};

use super::relay::{Bug, open, pass, relays, state, stream, timers, until};
use crate::support::{Test, assert_says, submit};

on_both_stores!(
    a_timer_fires_once_on_three_servers_and_never_early,
    a_timer_that_goes_wrong_is_listed_and_holds_up_no_other,
    timers_are_found_again_in_the_log,
    a_wrong_agenda_fires_nothing_early_and_the_audit_names_it,
    what_an_older_program_has_written_is_surveyed_again,
);

async fn dropped(world: &World, id: &str) {
    until(async || state(world, id).await.drops > 0).await;
}

async fn a_timer_fires_once_on_three_servers_and_never_early(site: &Site) -> Test {
    let clock = Clock::default();
    let worlds = join_all([(); 3].map(|()| site.open_with(relays(&clock)))).await;
    let keepers: Vec<_> = worlds.iter().map(|world| tokio::spawn(world.keep_time())).collect();
    let (world, ids) = (&worlds[0], Vec::from_iter((0..150).map(|number| number.to_string())));
    open(world, "moved", Bug::None).await;
    join_all(ids.iter().map(|id| open(world, id, Bug::None))).await;
    clock.jump(1);
    submit(&worlds[1], pass("moved", "Ann")).await?;

    clock.jump(59);
    until(async || timers(world).await.len() == 1).await;
    assert_eq!(state(world, "moved").await.drops, 0);
    let due = world.situation(stream("moved")).await?.due();
    assert_eq!((timers(world).await[0].due, due.map(|due| due.since(clock.now()).as_secs())), (due, Some(1)));
    clock.jump(1);
    dropped(world, "moved").await;

    for (world, keeper) in worlds.iter().zip(keepers) {
        world.close().await?;
        keeper.await?;
    }
    let world = site.open_with(relays(&clock)).await;
    let fired = world.log().of_type("relay.expire").first(1000).await?;
    assert_eq!(fired.len(), 151);
    assert_eq!(fired[150].caller(), Some(r#"{"stream":"relay/moved","timer":true}"#));
    assert_sound(&world).await;
    Ok(())
}

async fn a_timer_that_goes_wrong_is_listed_and_holds_up_no_other(site: &Site) -> Test {
    let clock = Clock::default();
    let world = site.open_with(relays(&clock)).await;
    let bugs = [
        (Bug::ChangesNothing, "again and again"),
        (Bug::Panics, "no clock"),
        (Bug::Refused, "not now"),
        (Bug::StaysDue, "100 times in a row"),
        (Bug::RestartsAtOnce, "100 times in a row"),
    ];
    for (bug, _) in bugs {
        open(&world, &format!("{bug:?}"), bug).await;
    }
    open(&world, "sound", Bug::None).await;
    clock.jump(60);
    tokio::spawn(world.keep_time());

    dropped(&world, "sound").await;
    until(async || timers(&world).await.iter().all(|timer| timer.cause.is_some())).await;
    let listed = timers(&world).await;
    for (bug, words) in bugs {
        let timer = listed.iter().find(|timer| timer.stream == stream(&format!("{bug:?}"))).unwrap();
        assert_says(timer.cause.as_ref().unwrap(), words);
    }
    assert_eq!(state(&world, "StaysDue").await.drops, 100);

    let refused = async || timers(&world).await.into_iter().find(|timer| timer.stream == stream("Refused")).unwrap();
    clock.jump(Clock::YEAR);
    until(async || refused().await.failures == 2).await;
    assert_eq!(refused().await.retry.unwrap().since(clock.now()).as_secs(), 2);
    // The pause does not last until the clock is a year on again.
    clock.jump(-Clock::YEAR);
    until(async || refused().await.failures == 3).await;
    assert_sound(&world).await;
    Ok(world.close().await?)
}

async fn timers_are_found_again_in_the_log(site: &Site) -> Test {
    let clock = Clock::default();
    let world = site.open_with(relays(&clock)).await;
    open(&world, "oldest", Bug::None).await;
    // More than one step of the search.
    join_all((0..1100).map(|number| submit(&world, json!({"type": "game.start", "game": number})).into_future())).await;
    open(&world, "newest", Bug::None).await;
    let running = timers(&world).await;
    assert_eq!(running.len(), 2);

    site.run_sql("DELETE FROM agenda")?;
    assert!(world.audit().await?.is_clean());
    assert_eq!(timers(&world).await, running);
    assert_eq!(timers(&world.fork(world.head().await?.position(), Location::memory()).await?).await, running);
    world.close().await?;

    site.run_sql("DROP TABLE agenda")?;
    let world = site.open_with(relays(&clock)).await;
    clock.jump(60);
    tokio::spawn(world.keep_time());
    dropped(&world, "oldest").await;
    dropped(&world, "newest").await;
    assert_sound(&world).await;
    Ok(world.close().await?)
}

async fn a_wrong_agenda_fires_nothing_early_and_the_audit_names_it(site: &Site) -> Test {
    let world = site.open_with(relays(&Clock::default())).await;
    open(&world, "early", Bug::None).await;
    open(&world, "lost", Bug::None).await;
    site.run_sql("UPDATE agenda SET due = 0, wake = 0 WHERE stream = 'relay/early'; DELETE FROM agenda WHERE stream = 'relay/lost'")?;
    tokio::spawn(world.keep_time());
    until(async || timers(&world).await[0].cause.is_some()).await;
    assert_eq!(state(&world, "early").await.drops, 0);

    let remedies: Vec<_> = world.audit().await?.faults.into_iter().map(|fault| fault.remedy).collect();
    assert_eq!(remedies, [Some(DerivedData::Indexes), Some(DerivedData::Indexes)]);
    world.rebuild_named("indexes").await?;
    assert_eq!(timers(&world).await.len(), 2);
    assert_sound(&world).await;
    Ok(world.close().await?)
}

async fn what_an_older_program_has_written_is_surveyed_again(site: &Site) -> Test {
    let world = site.open_with(relays(&Clock::default())).await;
    open(&world, "r", Bug::None).await;
    let edition = || site.count("SELECT version FROM agenda WHERE stream = '' AND seat = 'relay'");
    let ours = edition();
    // As a newer program leaves it, which surveys again once it finds a lower edition.
    site.run_sql("UPDATE agenda SET version = version + 1 WHERE stream = ''")?;
    submit(&world, pass("r", "Ann")).await?;
    assert_eq!(edition(), ours);

    site.run_sql("UPDATE agenda SET version = version - 1 WHERE stream = ''; DELETE FROM agenda WHERE stream <> ''")?;
    assert_eq!(timers(&world).await.len(), 1);
    Ok(())
}
