use futures_util::FutureExt;
use serde_json::{Value, json};
use turnlog::{Error, Live, LiveUpdate, Seat};
use turnlog_tests::{Site, eventually};

use super::parlour::{NUMBER, close, guess, hear, next, open, parlour, player, seat, stream};
use crate::support::{Test, go_back};

on_both_stores!(
    a_player_follows_their_matches_and_streams_from_the_present_to_the_end,
    each_reader_gets_their_own_view_and_a_stranger_none,
    a_slow_reader_skips_to_the_newest_and_misses_no_ending,
    a_log_that_goes_back_leaves_no_stale_view,
    a_view_that_fails_spoils_no_other,
    players_who_connect_while_matches_begin_miss_none,
);

async fn expect<const N: usize>(live: &mut Live, updates: [&str; N]) {
    for update in updates {
        assert_eq!(hear(live).await, update);
    }
    assert!(live.next().now_or_never().is_none());
}

async fn a_player_follows_their_matches_and_streams_from_the_present_to_the_end(site: &Site) -> Test {
    let (world, elsewhere) = (site.open_with(parlour()).await, site.open_with(parlour()).await);
    for name in ["den/finished", "den/running", "purse/p"] {
        open(&world, name, &[("a", "ann")]).await?;
    }
    close(&world, "den/finished").await?;
    open(&world, "den/bobs", &[("a", "bob")]).await?;
    let mut live = world.live().player(player("ann")).await?;
    expect(&mut live, ["den/running a @2", "purse/p - @2"]).await;

    guess(&elsewhere, "den/bobs", 1).await?;
    guess(&elsewhere, "purse/p", 1).await?;
    expect(&mut live, ["purse/p - @3"]).await;
    seat(&elsewhere, "den/bobs", "b", Some("ann")).await?;
    expect(&mut live, ["den/bobs b @4"]).await;
    open(&world, "hall/new", &[("a", "ann"), ("b", "ann")]).await?;
    expect(&mut live, ["hall/new a @3", "hall/new b @3"]).await;
    seat(&world, "hall/new", "a", Some("bob")).await?;
    expect(&mut live, ["hall/new a gone", "hall/new b @4"]).await;
    seat(&world, "den/bobs", "b", None).await?;
    expect(&mut live, ["den/bobs b gone"]).await;
    guess(&world, "den/bobs", 2).await?;
    close(&world, "den/running").await?;
    expect(&mut live, ["den/running a @3 over"]).await;

    // The present includes what another process has only just acknowledged.
    guess(&elsewhere, "hall/new", 1).await?;
    expect(&mut world.live().player(player("ann")).await?, ["hall/new b @5", "purse/p - @3"]).await;
    expect(&mut live, ["hall/new b @5"]).await;
    world.close().await?;
    assert!(eventually(live.next()).await.is_none());
    Ok(())
}

async fn each_reader_gets_their_own_view_and_a_stranger_none(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    for name in ["hall/h", "den/d", "purse/p"] {
        open(&world, name, &[("dealer", "ann"), ("guest", "bob")]).await?;
    }
    let as_player = |who, name| world.live().player(player(who)).watch(stream(name));
    let dealer = world.live().seat(Seat::new(stream("den/d"), "dealer".parse()?));
    for (request, name, seat) in [
        (as_player("ann", "den/d"), "den/d", Some("dealer")),
        (as_player("bob", "den/d"), "den/d", Some("guest")),
        (as_player("cy", "hall/h"), "hall/h", None),
        (dealer, "den/d", Some("dealer")),
        (world.live().oversee(stream("den/d")), "den/d", None),
    ] {
        let LiveUpdate::View(view) = next(&mut request.await?).await else { panic!("no view of {name}") };
        let read = world.situation(stream(name));
        let read = if let Some(seat) = seat { read.of(seat).await? } else { read.await? };
        assert_eq!(view.json(), serde_json::to_string(&read)?);
        let number = (seat == Some("dealer")).then_some(NUMBER);
        assert_eq!(serde_json::from_str::<Value>(view.json())?["view"]["number"], json!(number));
        assert_eq!(view.situation().moves().as_slice().len(), usize::from(seat.is_some()));
    }
    for name in ["den/d", "den/none", "hall/none", "purse/p"] {
        assert!(matches!(as_player("cy", name).await, Err(Error::NotFound(_))), "{name}");
    }
    assert!(matches!(as_player("cy", "attic/a").await, Err(Error::Invalid(_))));

    // To have watched it is no right to go on.
    let mut bobs = as_player("bob", "den/d").await?;
    expect(&mut bobs, ["den/d guest @3", "hall/h guest @3"]).await;
    seat(&world, "den/d", "guest", None).await?;
    expect(&mut bobs, ["den/d guest gone"]).await;
    guess(&world, "den/d", 1).await?;
    guess(&world, "hall/h", 1).await?;
    expect(&mut bobs, ["hall/h guest @4"]).await;
    Ok(())
}

async fn a_slow_reader_skips_to_the_newest_and_misses_no_ending(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    open(&world, "den/long", &[("a", "ann")]).await?;
    let mut slow = world.live().player(player("ann")).await?;
    open(&world, "den/short", &[("a", "ann")]).await?;
    for _ in 0..20 {
        guess(&world, "den/long", 1).await?;
    }
    close(&world, "den/short").await?;
    // Whoever connects is served after all that came before.
    drop(world.live().await?);
    expect(&mut slow, ["den/long a @22", "den/short a @3 over"]).await;
    Ok(())
}

async fn a_log_that_goes_back_leaves_no_stale_view(site: &Site) -> Test {
    let (world, elsewhere) = (site.open_with(parlour()).await, site.open_with(parlour()).await);
    let kept = open(&world, "den/kept", &[("a", "ann")]).await?.position();
    guess(&world, "den/kept", 1).await?;
    open(&world, "den/lost", &[("a", "ann")]).await?;
    let mut live = world.live().player(player("ann")).await?;
    expect(&mut live, ["den/kept a @3", "den/lost a @2"]).await;
    close(&world, "den/lost").await?;
    expect(&mut live, ["den/lost a @3 over"]).await;

    go_back(site, kept.get());
    expect(&mut live, ["den/kept a @2", "den/lost a gone"]).await;
    guess(&elsewhere, "den/kept", 2).await?;
    let LiveUpdate::View(view) = next(&mut live).await else { panic!("no view") };
    assert_eq!(view.situation().view::<Value>()?["guess"], 2);
    Ok(())
}

async fn a_view_that_fails_spoils_no_other(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    open(&world, "den/buggy", &[("a", "ann")]).await?;
    guess(&world, "den/buggy", 13).await?;
    open(&world, "den/sound", &[("a", "ann")]).await?;
    let mut live = world.live().player(player("ann")).await?;
    expect(&mut live, ["den/buggy failed", "den/sound a @2"]).await;
    guess(&world, "den/buggy", 14).await?;
    expect(&mut live, ["den/buggy a @4"]).await;
    Ok(())
}

async fn players_who_connect_while_matches_begin_miss_none(site: &Site) -> Test {
    let (world, elsewhere) = (site.open_with(parlour()).await, site.open_with(parlour()).await);
    let mut connected = Vec::new();
    for number in 0..20 {
        let (name, who) = (format!("den/{number}"), format!("p{number}"));
        let opening = open(if number % 2 == 0 { &world } else { &elsewhere }, &name, &[("a", &who)]).enqueue().await;
        connected.push((world.live().player(player(&who)).await?, name));
        opening.await?;
    }
    for (mut live, name) in connected {
        assert_eq!(hear(&mut live).await, format!("{name} a @2"));
    }
    Ok(())
}
