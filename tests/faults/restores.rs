//! The log goes back under its readers.

use std::fmt::Debug;

use futures_util::future::try_join_all;
use turnlog::{Error, Id, Location, Mark, World, character::Character};
use turnlog_tests::{Site, eventually};

use crate::support::{Test, ann_and_bob, entries, go_back, hit, listening, repeatable};

on_both_stores!(
    readers_are_told_whether_or_not_the_log_grows_past_them_again,
    a_reader_between_two_pages_is_told,
    a_mark_tells_a_reader_that_starts_again,
    a_position_past_the_head_is_not_waited_for_in_silence,
    a_consumer_acknowledges_nothing_in_a_log_that_has_gone_back,
    a_consumer_whose_position_has_outlived_its_entry_does_not_start,
);

async fn grow(world: &World, entries: usize) {
    try_join_all((0..entries).map(|_| hit(world, 0).into_future())).await.unwrap();
}

#[track_caller]
fn assert_rewound<T: Debug>(result: Option<Result<T, Error>>) {
    assert!(matches!(result, Some(Err(Error::Rewound { .. }))), "{result:?}");
}

async fn readers_are_told_whether_or_not_the_log_grows_past_them_again(site: &Site) -> Test {
    // Its clock stands still, so that only the hash tells the new entries from the lost one.
    let ((world, _), elsewhere) = (ann_and_bob(site, repeatable()).await, site.open_with(repeatable()).await);
    for (writer, regrown) in [(&world, 0), (&world, 1), (&world, 3), (&elsewhere, 1), (&elsewhere, 3)] {
        let kept = entries(&world).await;
        let mut of_all = listening(world.subscribe(), &world).await;
        let mut of_bob = listening(world.subscribe().stream(Id::<Character>::new("bob")?), &world).await;
        let mut raw = world.log().after(kept).follow();
        let lost = hit(&world, 1).await?.position();
        assert_eq!(eventually(of_all.next()).await.unwrap()?.position(), lost);
        assert_eq!(eventually(of_bob.next()).await.unwrap()?.position(), lost);
        assert_eq!(eventually(raw.next()).await.unwrap()?.position(), lost);

        go_back(site, kept);
        grow(writer, regrown).await;
        assert_rewound(eventually(of_all.next()).await);
        assert_rewound(eventually(of_bob.next()).await);
        assert_rewound(eventually(raw.next()).await);

        grow(writer, 1).await;
        assert_rewound(eventually(of_all.next()).await);
        assert_eq!(eventually(of_bob.after(kept).next()).await.unwrap()?.position(), lost);
    }
    Ok(())
}

async fn a_reader_between_two_pages_is_told(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    grow(&world, 300).await;
    let (mut stored, mut followed) = (world.log().read(), world.log().follow());
    for _ in 0..256 {
        stored.next().await.unwrap()?;
        followed.next().await.unwrap()?;
    }
    go_back(site, 200);
    grow(&world, 200).await;
    assert_rewound(stored.next().await);
    assert!(stored.next().await.is_none());
    assert_rewound(followed.next().await);
    Ok(())
}

async fn a_mark_tells_a_reader_that_starts_again(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    let kept = listening(world.subscribe(), &world).await.mark();
    let restored = world.fork(2, Location::memory()).await?;
    grow(&world, 1).await;
    let lost: Mark = listening(world.subscribe(), &world).await.mark().to_string().parse()?;
    assert_eq!((world.confirm(lost).await?, world.confirm(lost.position()).await?), (lost, lost));
    go_back(site, 2);

    for world in [site.open().await, restored] {
        for _ in 0..3 {
            assert_rewound(Some(world.confirm(lost).await));
            assert_rewound(world.subscribe().resume(lost).only::<Character>().next().await);
            assert_rewound(world.subscribe().resume_at(lost).next().await);
            assert_rewound(Some(world.subscribe().resume(lost).durable("mailer").await));
            assert_rewound(world.log().resume(lost).read().next().await);
            grow(&world, 1).await;
        }
        assert_eq!(world.subscribe().resume(kept).next().await.unwrap()?.position().get(), 3);
        assert_eq!(world.subscribe().resume_at(kept).next().await.unwrap()?.position().get(), 2);
    }
    Ok(())
}

async fn a_position_past_the_head_is_not_waited_for_in_silence(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    let mut events = world.subscribe().after(4);
    assert!(matches!(eventually(events.next()).await, Some(Err(Error::PastHead { .. }))));
    assert!(matches!(world.subscribe().after(4).durable("mailer").await, Err(Error::PastHead { .. })));
    let (heard, ()) = tokio::join!(eventually(events.next()), grow(&world, 3));
    assert_eq!(heard.unwrap()?.position().get(), 5);
    Ok(())
}

async fn a_consumer_acknowledges_nothing_in_a_log_that_has_gone_back(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    let mut mailer = world.subscribe().after(2).durable("mailer").await?;
    grow(&world, 1).await;
    eventually(mailer.next()).await.unwrap()?;
    go_back(site, 2);
    grow(&world, 2).await;

    assert_rewound(Some(mailer.acknowledge().await));
    assert_rewound(eventually(mailer.next()).await);
    let mut mailer = world.subscribe().durable("mailer").await?;
    assert_eq!(eventually(mailer.next()).await.unwrap()?.position().get(), 3);
    Ok(())
}

async fn a_consumer_whose_position_has_outlived_its_entry_does_not_start(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder()).await;
    let mut mailer = world.subscribe().after(2).durable("mailer").await?;
    grow(&world, 1).await;
    eventually(mailer.next()).await.unwrap()?;
    mailer.acknowledge().await?;
    go_back(site, 2);

    let world = site.open().await;
    for _ in 0..3 {
        assert_rewound(Some(world.subscribe().durable("mailer").await));
        grow(&world, 1).await;
    }
    world.forget_consumer("mailer").await?;
    assert_eq!(eventually(world.subscribe().durable("mailer").await?.next()).await.unwrap()?.position().get(), 1);
    Ok(())
}
