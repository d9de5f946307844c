//! Many subscribers wait for the same log.

use std::{
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    task::{Context, Wake, Waker},
    time::Instant,
};

use futures_util::{FutureExt, StreamExt, TryStreamExt, future::try_join_all};
use serde_json::json;
use turnlog::{
    Id, LogEntry, LogSearch, Recorded, Subscription, Viewer, World,
    character::{Attack, Character, Create},
    duel::Duel,
};
use turnlog_tests::{Clock, Faults, Site, eventually};

use crate::support::{Test, ann_and_bob, entries, hit, listening, submit, waiting_duel};

on_both_stores!(
    a_move_wakes_only_its_own_hearers_and_none_of_them_reads_the_database,
    each_viewer_hears_what_they_would_read_and_spectators_share_it,
    a_subscriber_that_the_tail_has_left_behind_loses_nothing,
    a_followed_search_hears_what_it_would_read,
    subscribers_who_come_while_two_processes_write_hear_everything_once,
);

#[derive(Default)]
struct Wakes(AtomicUsize);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }
}

fn of(world: &World, character: &str) -> Subscription {
    world.subscribe().stream(Id::<Character>::new(character).unwrap())
}

async fn take(events: &mut Subscription, count: usize) -> Vec<Recorded> {
    eventually(events.take(count).try_collect()).await.unwrap()
}

fn positions(events: &[Recorded]) -> Vec<u64> {
    events.iter().map(|event| event.position().get()).collect()
}

async fn a_move_wakes_only_its_own_hearers_and_none_of_them_reads_the_database(site: &Site) -> Test {
    const MOVES: usize = 10;
    let (elsewhere, _) = ann_and_bob(site, Site::builder()).await;
    let faults = Faults::default();
    let world = site.open_with(faults.afflict(Site::builder())).await;
    let mut hearers = Vec::new();
    for _ in 0..100 {
        hearers.push(listening(of(&world, "bob"), &world).await);
    }
    let (mut bystander, wakes) = (listening(of(&world, "ann"), &world).await, Arc::new(Wakes::default()));
    assert!(pin!(bystander.next()).poll(&mut Context::from_waker(&Waker::from(wakes.clone()))).is_pending());

    let (began, before) = (Instant::now(), faults.transactions_begun());
    for writer in [&world, &elsewhere].into_iter().cycle().take(MOVES) {
        let position = hit(writer, 1).await?.position();
        for hearer in &mut hearers {
            assert_eq!(take(hearer, 1).await[0].position(), position);
        }
    }
    let polls = usize::try_from(began.elapsed().as_millis() / 100)? + 2;
    assert!(faults.transactions_begun() - before <= 3 * MOVES + polls);
    assert_eq!(wakes.0.load(Ordering::SeqCst), 0);

    // A quiet stream's subscriber still knows how far it has come.
    assert!(tokio::task::unconstrained(bystander.next()).now_or_never().is_none());
    assert_eq!(bystander.position().get(), entries(&world).await);
    Ok(())
}

async fn each_viewer_hears_what_they_would_read_and_spectators_share_it(site: &Site) -> Test {
    let world = site.open().await;
    let (duel, start) = (Id::<Duel>::new("d")?, waiting_duel(&world, "d").await);
    let [attacker, defender] = ["attacker", "defender"].map(|side| Viewer::seat(&duel, side.parse().unwrap()));
    let viewers = [Viewer::Operator, attacker, defender, Viewer::Public, Viewer::Public];
    let mut subscriptions = Vec::new();
    for viewer in &viewers {
        subscriptions.push(listening(world.subscribe().seen_by(viewer.clone()), &world).await);
    }
    let started = world.submit(start).await?;
    let choice = json!({"type": "duel.choose", "duel": "d", "side": "attacker", "decision": "attack"});
    let count = started.events().len() + submit(&world, choice).await?.events().len();

    let mut heard = Vec::new();
    for (viewer, subscription) in viewers.into_iter().zip(&mut subscriptions) {
        let live = take(subscription, count).await;
        let stored = take(&mut world.subscribe().seen_by(viewer).after(2), count).await;
        assert!(live.iter().map(Recorded::json).eq(stored.iter().map(|event| serde_json::to_string(event).unwrap())));
        heard.push(live);
    }
    let choices = heard.iter().map(|events| events[count - 1].json().contains(r#""decision":"attack""#));
    assert_eq!(Vec::from_iter(choices), [true, false, false, false, false]);
    let is_shared = |(one, other): (&Recorded, &Recorded)| std::ptr::eq(one.json(), other.json());
    assert!(heard[3].iter().zip(&heard[4]).all(is_shared));
    assert!(heard[1].iter().zip(&heard[2]).any(is_shared), "seats share the events that have no secret");
    Ok(())
}

async fn a_subscriber_that_the_tail_has_left_behind_loses_nothing(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder()).await;
    let (mut slow, mut quiet) =
        (listening(of(&world, "bob"), &world).await, listening(of(&world, "ann"), &world).await);
    // Over twice what the tail keeps.
    let meta = json!({ "ballast": "x".repeat(4000) });
    for _ in 0..12 {
        try_join_all((0..200).map(|_| hit(&world, 0).meta(&meta).into_future())).await?;
    }
    let last = world.submit(Attack::with_damage("bob", "ann", 1)?).await?.position();
    assert_eq!(take(&mut quiet, 1).await[0].position(), last);

    let before = faults.transactions_begun();
    assert_eq!(positions(&take(&mut slow, 2400).await), Vec::from_iter(3..=2402));
    assert!(faults.transactions_begun() - before >= 2400 / 256, "the tail must not have kept it all");
    let next = hit(&world, 1).await?.position();
    assert_eq!(take(&mut slow, 1).await[0].position(), next);
    Ok(())
}

async fn a_followed_search_hears_what_it_would_read(site: &Site) -> Test {
    let clock = Clock::default();
    let (world, start) = (site.open_with(clock.drive(Site::builder())).await, clock.now());
    let (ann, second) = (Id::<Character>::new("ann")?, start.plus(std::time::Duration::from_secs(1)));
    let searches: [LogSearch; 6] = [
        world.log().stream(ann),
        world.log().of_type("character.attack"),
        world.log().of_type("character.created"),
        world.log().actor("lobby".parse()?),
        world.log().since(second),
        world.log().until(second),
    ];
    let write = async |names: [&str; 2]| -> Test {
        world.submit(Create::new(names[0])?).await?;
        clock.jump(1);
        world.submit(Create::new(names[1])?).actor("lobby").await?;
        clock.jump(1);
        world.submit(Attack::with_damage(names[1], "ann", 1)?).await?;
        clock.jump(-2);
        Ok(())
    };
    write(["ann", "bob"]).await?;
    let mut followed = Vec::new();
    for search in &searches {
        let (mut entries, stored) = (search.clone().follow(), search.clone().first(9).await?.len());
        eventually(entries.by_ref().take(stored).count()).await;
        assert!(entries.next().now_or_never().is_none());
        followed.push(entries);
    }
    write(["cy", "di"]).await?;
    for (search, mut entries) in searches.into_iter().zip(followed) {
        let stored = search.after(3).first(9).await?;
        assert!(matches!(stored.len(), 1 | 2));
        let heard: Vec<LogEntry> = eventually(entries.by_ref().take(stored.len()).try_collect()).await?;
        assert_eq!(heard, stored);
        assert!(entries.next().now_or_never().is_none());
    }
    Ok(())
}

async fn subscribers_who_come_while_two_processes_write_hear_everything_once(site: &Site) -> Test {
    const EACH: usize = 60;
    let ((world, _), elsewhere) = (ann_and_bob(site, Site::builder()).await, site.open().await);
    let write = async |writer: &World| {
        let mut subscribers = Vec::new();
        for _ in 0..EACH {
            hit(writer, 0).await.unwrap();
            let mut events = of(&world, "bob").after(2);
            subscribers.push(tokio::spawn(async move { positions(&take(&mut events, 2 * EACH).await) }));
        }
        subscribers
    };
    let (some, others) = tokio::join!(write(&world), write(&elsewhere));
    for subscriber in some.into_iter().chain(others) {
        assert_eq!(subscriber.await?, Vec::from_iter(3..=2 + 2 * EACH as u64));
    }
    Ok(())
}
