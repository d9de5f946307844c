//! A caller goes away, or stops reading.

use std::{future::poll_fn, pin::pin, task::Poll, time::Duration};

use futures_util::future::join_all;
use turnlog::{Query, Row, World, character::Character, levels::LevelRow};
use turnlog_tests::{Faults, Site, assert_sound, eventually};

use crate::support::{Test, ann_and_bob, damage, entries, hit};

on_both_stores!(
    a_command_that_is_dropped_at_any_poll_takes_effect_once_or_not_at_all,
    other_work_that_is_dropped_at_any_poll_leaves_no_transaction_open,
    a_stalled_subscriber_holds_nothing_and_later_gets_everything_once,
);

/// Drops `work` when it has been polled that many times, and tells whether it had ended by then.
async fn ends_within(polls: usize, work: impl IntoFuture) -> bool {
    let (mut work, mut polled) = (pin!(work.into_future()), 0);
    eventually(poll_fn(|context| {
        polled += 1;
        match polled <= polls && work.as_mut().poll(context).is_ready() {
            false if polled < polls => Poll::Pending,
            has_ended => Poll::Ready(has_ended),
        }
    }))
    .await
}

async fn a_command_that_is_dropped_at_any_poll_takes_effect_once_or_not_at_all(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder().queue_capacity(1)).await;
    let mut sent = 0;
    for queue_is_full in [false, true] {
        for polls in 0.. {
            let mut hold = Some(faults.hold_writer(&world).await);
            let filler = queue_is_full.then(|| hit(&world, 0).try_enqueue());
            sent += 1;
            // The writer goes on only after the first poll, so that this finds the queue as it was made.
            let mut command = hit(&world, 1).key(sent.to_string()).into_future();
            let command = poll_fn(move |context| (command.as_mut().poll(context), hold.take()).0);
            let has_ended = ends_within(polls, command).await;
            join_all(filler).await;

            eventually(hit(&world, 1).key(sent.to_string())).await?;
            assert_eq!((damage(&world).await, faults.transactions_open()), (sent, 0), "after {polls} polls");
            if has_ended {
                break;
            }
        }
    }
    assert_sound(&world).await;
    Ok(())
}

/// A step that is under way runs to its end, whoever has gone.
async fn until_no_transaction_is_open(faults: &Faults) {
    eventually(async {
        while faults.transactions_open() > 0 {
            tokio::time::sleep(Duration::from_millis(1)).await;
        }
    })
    .await;
}

async fn some_work(world: &World, which: usize) {
    match which {
        0 => drop(world.state::<Character>("bob").await.unwrap()),
        1 => drop(world.query(Query::<LevelRow>::all()).await.unwrap()),
        2 => world.rebuild_all().await.unwrap(),
        3 => drop(world.audit().await.unwrap()),
        4 => drop(world.export(Vec::new()).await.unwrap()),
        _ => {
            let mut consumer = world.subscribe().durable("mailer").await.unwrap();
            consumer.next().await.unwrap().unwrap();
            consumer.acknowledge().await.unwrap();
        }
    }
}

async fn other_work_that_is_dropped_at_any_poll_leaves_no_transaction_open(site: &Site) -> Test {
    let (world, faults) = ann_and_bob(site, Site::builder()).await;
    for which in 0..6 {
        for polls in 1.. {
            let has_ended = ends_within(polls, some_work(&world, which)).await;
            eventually(hit(&world, 1)).await?;
            until_no_transaction_is_open(&faults).await;
            assert_eq!(world.query_table(LevelRow::TABLE.name).await?.len(), 2);
            if has_ended {
                break;
            }
        }
    }
    assert_sound(&world).await;
    Ok(())
}

async fn a_stalled_subscriber_holds_nothing_and_later_gets_everything_once(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    let write = async |commands| join_all((0..commands).map(|_| hit(&world, 0).into_future())).await;
    write(600).await;
    let faults = Faults::default();
    let mut events = site.open_with(faults.afflict(Site::builder())).await.subscribe();
    let mut positions = vec![eventually(events.next()).await.unwrap()?.position().get()];

    let reads = faults.transactions_begun();
    write(600).await;
    until_no_transaction_is_open(&faults).await;
    // The thread that watches the head may have been about to look.
    assert!(faults.transactions_begun() <= reads + 1, "it must read nothing ahead");
    if site.is_file() {
        // Any open reader would keep this from emptying the WAL.
        assert_eq!(site.count("PRAGMA wal_checkpoint(TRUNCATE)"), 0);
    }

    let head = entries(&world).await;
    while positions.last() < Some(&head) {
        positions.push(eventually(events.next()).await.unwrap()?.position().get());
    }
    assert_eq!(positions, Vec::from_iter(1..=1202));
    assert!(faults.transactions_begun() - reads >= 4, "it must have held one page, not the log");
    Ok(())
}
