//! Subscriptions and durable consumers.

use futures_util::{FutureExt, StreamExt, TryStreamExt};
use turnlog::{
    Error, Id, Recorded, Subscription, Viewer, World,
    character::{Attack, Character, Create},
    duel::{self, Duel},
    game::{Game, Start},
};

use crate::support::{Scratch, Test, create_characters, eventually, start_duel};

async fn take(events: &mut Subscription, count: usize) -> Result<Vec<Recorded>, Box<dyn std::error::Error>> {
    Ok(eventually(events.take(count).try_collect()).await??)
}

fn positions(events: &[Recorded]) -> Vec<u64> {
    events.iter().map(|event| event.position().get()).collect()
}

#[tokio::test(flavor = "multi_thread")]
async fn stored_and_then_live_events_come_once_each_and_in_order_whoever_writes() -> Test {
    let scratch = Scratch::new()?;
    let (here, elsewhere) = (World::open(&scratch.path).await?, World::open(&scratch.path).await?);
    let ids = |prefix: &'static str| (0..300).map(move |number| format!("{prefix}{number}"));
    create_characters(&here, ids("stored")).await?;

    let mut events = here.subscribe();
    let writing = async {
        create_characters(&here, ids("live")).await?;
        create_characters(&elsewhere, ids("other")).await
    };
    let (heard, ()) = tokio::try_join!(take(&mut events, 900), writing)?;

    assert_eq!(positions(&heard), (1..=900).collect::<Vec<_>>());
    assert!(events.next().now_or_never().is_none());
    Ok(())
}

#[tokio::test]
async fn a_subscription_takes_one_stream_or_kind_from_any_position_however_far_back() -> Test {
    let world = World::in_memory().await?;
    create_characters(&world, ["ann", "bob"]).await?;
    world.submit(Start::new("bob")?).await?;
    world.submit(Attack::with_damage("ann", "bob", 1)?).await?;
    create_characters(&world, (0..600).map(|number| number.to_string())).await?;
    let mut of_bob = world.subscribe().stream(Id::<Character>::new("bob")?).after(2);
    let mut of_games = world.subscribe().only::<Game>();
    assert_eq!(positions(&take(&mut of_bob, 1).await?), [4]);

    world.submit(Create::new("cy")?).await?;
    world.submit(Attack::with_damage("ann", "bob", 1)?).await?;
    world.submit(Start::new("g2")?).await?;
    assert_eq!(positions(&take(&mut of_bob, 1).await?), [606]);
    assert_eq!(positions(&take(&mut of_games, 2).await?), [3, 607]);
    Ok(())
}

#[tokio::test]
async fn only_a_viewer_who_may_see_a_secret_gets_it() -> Test {
    let world = World::in_memory().await?;
    start_duel(&world, "d", 60).await?;
    let has_seed = async |viewer| -> Result<bool, Box<dyn std::error::Error>> {
        let started = take(&mut world.subscribe().only::<Duel>().seen_by(viewer), 1).await?;
        Ok(matches!(started[0].of::<Duel>(), Some(duel::DuelEvent::Started { seed, .. }) if seed.require().is_ok()))
    };
    assert!(!has_seed(Viewer::Public).await?);
    assert!(has_seed(Viewer::Operator).await?);
    Ok(())
}

#[tokio::test]
async fn an_event_that_cannot_be_read_is_an_error_in_its_place() -> Test {
    let scratch = Scratch::new()?;
    let writer = World::open(&scratch.path).await?;
    writer.submit(Start::new("g1")?).await?;
    writer.submit(Create::new("ann")?).await?;

    let reader = World::builder().rules::<turnlog::character::Rules>().open(&scratch.path).await?;
    let mut events = reader.subscribe();
    assert!(matches!(events.next().await, Some(Err(Error::Unreadable(event))) if event.position().get() == 1));
    assert_eq!(positions(&take(&mut events, 1).await?), [2]);
    Ok(())
}

#[tokio::test]
async fn closing_ends_those_who_wait() -> Test {
    let world = World::in_memory().await?;
    let mut entries = world.log().follow();
    world.submit(Create::new("ann")?).await?;
    assert!(matches!(entries.next().await, Some(Ok(entry)) if entry.command_type() == "character.create"));

    let (last, closed) = eventually(async { tokio::join!(entries.next(), world.close()) }).await?;
    assert!(last.is_none() && closed.is_ok());
    Ok(())
}

#[tokio::test]
async fn a_consumer_resumes_after_the_last_entry_that_it_acknowledged_whole() -> Test {
    let scratch = Scratch::new()?;
    // It takes this many events, acknowledges them, and takes one more.
    let run = async |count| -> Result<Vec<u64>, Box<dyn std::error::Error>> {
        let world = World::open(&scratch.path).await?;
        let (mut consumer, mut heard) = (world.subscribe().after(1).durable("mailer").await?, Vec::new());
        for taken in 0..=count {
            if taken == count {
                consumer.acknowledge().await?;
            }
            heard.extend(eventually(consumer.next()).await?.transpose()?);
        }
        world.close().await?;
        Ok(positions(&heard))
    };
    let world = World::open(&scratch.path).await?;
    start_duel(&world, "d", 60).await?;
    world.submit(Create::new("ann")?).await?;

    assert_eq!(run(0).await?, [2]);
    assert_eq!(run(2).await?, [2, 3, 3]);
    assert_eq!(run(4).await?, [3, 3, 3, 3, 4]);
    assert_eq!(run(0).await?, [4]);
    assert_eq!(world.consumers().await?, [("mailer".to_owned(), 3.into())].into());

    world.forget_consumer("mailer").await?;
    assert_eq!(run(0).await?, [2]);
    assert!(matches!(world.subscribe().durable("No Name").await, Err(Error::Invalid(_))));
    Ok(())
}
