use std::sync::{Arc, Barrier};

use futures_util::future::join_all;
use turnlog::{Bot, BotError, BotName, Move, Name, SeatBot, Seed, Situation, SubmitError, World, async_trait};
use turnlog_tests::{Clock, Site, assert_sound};

use super::relay::{Bug, PASSES, Pass, open, pass, relays, seat, state, stream, timers, until};
use crate::support::{Test, assert_says, submit};

on_both_stores!(
    a_seated_bot_plays_on_after_a_restart_until_it_is_taken_away,
    bots_on_three_servers_move_once,
    a_misspelt_bot_is_listed,
    bots_that_nobody_waits_for_do_not_fill_the_log,
    a_bot_that_hangs_blocks_fails_panics_or_cheats_holds_up_no_other,
);

async fn seat_bot(world: &World, id: &str, name: &'static str, bot: &str) {
    world.submit(SeatBot::new(&seat(id, name), BotName::new(bot).unwrap())).await.unwrap();
}

async fn passed(world: &World, id: &str, passes: u32) {
    until(async || state(world, id).await.passes == passes).await;
}

async fn a_seated_bot_plays_on_after_a_restart_until_it_is_taken_away(site: &Site) -> Test {
    // As long as an id can be, so that the name of its bots' stream cannot hold it.
    let (clock, id) = (Clock::default(), &"r".repeat(128));
    let world = site.open_with(relays(&clock)).await;
    open(&world, id, Bug::None).await;
    seat_bot(&world, id, "bob", "random").await;
    let stranger = world.submit(SeatBot::new(&seat(id, "Eve"), BotName::random())).await;
    assert!(matches!(stranger, Err(SubmitError::Refused(_))), "{stranger:?}");
    let own_wish = world.submit(SeatBot::new(&seat(id, "Ann"), BotName::random())).sent_by(seat(id, "Ann")).await;
    assert!(matches!(own_wish, Err(SubmitError::Forbidden { .. })), "{own_wish:?}");
    submit(&world, pass(id, "Ann")).await?;
    world.close().await?;

    let world = site.open_with(relays(&clock)).await;
    tokio::spawn(world.keep_time());
    passed(&world, id, 2).await;
    submit(&world, pass(id, "Ann")).await?;
    passed(&world, id, 4).await;
    let last = world.log().first(100).await?.pop().unwrap();
    assert_eq!(last.caller().unwrap(), format!(r#"{{"stream":"relay/{id}","seat":"Bob","bot":"random"}}"#));

    world.submit(SeatBot::new(&seat(id, "Bob"), None)).await?;
    submit(&world, pass(id, "Ann")).await?;
    assert!(world.seats(stream(id)).await?.iter().all(|place| !place.is_computer()));
    assert!(timers(&world).await.iter().all(|timer| timer.bot.is_none()));
    assert_sound(&world).await;
    Ok(world.close().await?)
}

async fn bots_on_three_servers_move_once(site: &Site) -> Test {
    let clock = Clock::default();
    let worlds = join_all([(); 3].map(|()| site.open_with(relays(&clock)))).await;
    for world in &worlds {
        tokio::spawn(world.keep_time());
    }
    for (world, id) in worlds.iter().zip(["a", "b", "c"]) {
        open(world, id, Bug::None).await;
        seat_bot(world, id, "Ann", "random").await;
        seat_bot(world, id, "Bob", "random").await;
    }
    until(async || timers(&worlds[0]).await.is_empty()).await;
    assert_eq!(worlds[0].log().of_type("relay.pass").first(100).await?.len(), 3 * PASSES as usize);
    assert_sound(&worlds[0]).await;
    join_all(worlds.iter().map(World::close)).await;
    Ok(())
}

async fn bots_that_nobody_waits_for_do_not_fill_the_log(site: &Site) -> Test {
    let world = site.open_with(relays(&Clock::default())).await;
    open(&world, "r", Bug::Idles).await;
    seat_bot(&world, "r", "Ann", "random").await;
    seat_bot(&world, "r", "Bob", "random").await;
    tokio::spawn(world.keep_time());
    until(async || timers(&world).await[0].cause.is_some()).await;
    assert_says(timers(&world).await[0].cause.as_ref().unwrap(), "20 times in a row");
    assert_eq!(state(&world, "r").await.passes, 20);
    assert_sound(&world).await;
    Ok(world.close().await?)
}

async fn a_misspelt_bot_is_listed(site: &Site) -> Test {
    let world = site.open_with(relays(&Clock::default())).await;
    open(&world, "r", Bug::None).await;
    seat_bot(&world, "r", "Ann", "randon").await;
    assert_says(timers(&world).await[0].cause.as_ref().unwrap(), "no bot `randon`");
    Ok(world.close().await?)
}

enum Bad {
    Hangs,
    Blocks(Arc<Barrier>),
    Fails,
    Panics,
    MovesForBob,
}

#[async_trait]
impl Bot for Bad {
    async fn choose(&self, situation: &Situation, _: Seed) -> Result<Move, BotError> {
        match self {
            Self::Hangs => std::future::pending().await,
            Self::Blocks(until) => {
                until.wait();
                Ok(situation.moves().as_slice()[0].clone())
            }
            Self::Fails => Err("the model is away".into()),
            Self::Panics => panic!("out of ideas"),
            Self::MovesForBob => {
                Ok(Pass { relay: situation.stream().id_of().unwrap(), seat: Name::literal("Bob") }.into())
            }
        }
    }
}

async fn a_bot_that_hangs_blocks_fails_panics_or_cheats_holds_up_no_other(site: &Site) -> Test {
    let (clock, blocked) = (Clock::default(), Arc::new(Barrier::new(2)));
    let builder = relays(&clock).bot("hangs", Bad::Hangs).bot("blocks", Bad::Blocks(blocked.clone()));
    let world = site
        .open_with(builder.bot("fails", Bad::Fails).bot("panics", Bad::Panics).bot("cheats", Bad::MovesForBob))
        .await;
    // More turns than one bot takes at once.
    let crowd = (0..140).map(|number| (number.to_string(), "hangs"));
    let others = ["blocks", "fails", "panics", "cheats", "unknown", "random"].map(|bot| (bot.to_owned(), bot));
    let seat_one = async |(id, bot): (String, &str)| {
        open(&world, &id, Bug::None).await;
        seat_bot(&world, &id, "Ann", bot).await;
    };
    join_all(crowd.chain(others).map(seat_one)).await;
    tokio::spawn(world.keep_time());

    passed(&world, "random", 1).await;
    for (bot, words) in [("fails", "the model is away"), ("panics", "out of ideas"), ("cheats", "may not send")] {
        let cause = async || timers(&world).await.into_iter().find(|timer| timer.bot == BotName::new(bot).ok())?.cause;
        until(async || cause().await.is_some()).await;
        assert_says(cause().await.unwrap(), words);
    }
    tokio::task::spawn_blocking(move || blocked.wait()).await?;
    passed(&world, "blocks", 1).await;
    clock.jump(60);
    until(async || timers(&world).await.is_empty()).await;
    assert_sound(&world).await;
    Ok(world.close().await?)
}
