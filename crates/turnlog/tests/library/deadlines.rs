//! The task that fights on when a deadline passes.

use futures_util::future::try_join_all;
use turnlog::{
    Id, World,
    duel::{self, Duel, DuelEvent, keep_deadlines},
};

use crate::support::{Clock, Scratch, Test, eventually, start_duel};

async fn until_revealed(world: &World, id: &str) -> Test {
    let mut events = world.subscribe().stream(Id::<Duel>::new(id)?);
    while let Some(event) = eventually(events.next()).await? {
        if let Some(DuelEvent::DecisionsRevealed { .. }) = event?.of::<Duel>() {
            break;
        }
    }
    Ok(())
}

#[tokio::test]
async fn only_the_duel_whose_deadline_has_passed_goes_on() -> Test {
    let clock = Clock::new();
    let world = clock.builder().in_memory().await?;
    let keeper = tokio::spawn(keep_deadlines(world.clone()));
    start_duel(&world, "soon", 60).await?;
    start_duel(&world, "later", 61).await?;

    clock.jump(60);
    until_revealed(&world, "soon").await?;
    assert_eq!(world.state::<Duel>("soon").await?.turn, 3);
    assert_eq!(world.state::<Duel>("later").await?.turn, 0);
    assert_eq!(world.log().actor("deadline".parse()?).first(9).await?.len(), 1);

    world.close().await?;
    Ok(eventually(keeper).await???)
}

#[tokio::test(flavor = "multi_thread")]
async fn a_deadline_that_passed_while_nothing_ran_is_kept_once_by_several_keepers() -> Test {
    let (scratch, clock) = (Scratch::new()?, Clock::new());
    let world = clock.builder().open(&scratch.path).await?;
    start_duel(&world, "d", 60).await?;
    world.close().await?;
    clock.jump(86_400);

    let builder = clock.builder();
    let worlds = try_join_all((0..3).map(|_| builder.open(&scratch.path))).await?;
    let keepers: Vec<_> = worlds.iter().map(|world| tokio::spawn(keep_deadlines(world.clone()))).collect();
    until_revealed(&worlds[0], "d").await?;
    try_join_all(worlds.iter().map(World::close)).await?;
    eventually(try_join_all(keepers)).await??.into_iter().collect::<Result<(), _>>()?;

    let world = builder.open(&scratch.path).await?;
    assert_eq!(world.log().of_type("duel.play").first(9).await?.len(), 1);
    Ok(())
}

#[tokio::test]
async fn it_needs_no_read_model() -> Test {
    let clock = Clock::new();
    let shown = clock.clone();
    let world = World::builder().rules::<duel::Rules>().clock(move || shown.now()).in_memory().await?;
    let keeper = tokio::spawn(keep_deadlines(world.clone()));
    start_duel(&world, "d", 60).await?;
    clock.jump(60);
    until_revealed(&world, "d").await?;
    world.close().await?;
    Ok(eventually(keeper).await???)
}
