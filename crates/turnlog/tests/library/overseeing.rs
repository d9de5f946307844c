//! What operators and support look up.

use std::time::Duration;

use serde_json::json;
use turnlog::{
    World,
    duel::{General, Muster},
};

use crate::support::{Clock, Test, create_characters, start_duel};

const MINUTE: Duration = Duration::from_secs(60);

#[tokio::test]
async fn live_matches_are_those_that_moved_lately_and_are_not_over() -> Test {
    let clock = Clock::new();
    let world = clock.builder().in_memory().await?;
    start_duel(&world, "idle", 3600).await?;
    clock.jump(61);
    for duel in ["first", "over", "last"] {
        start_duel(&world, duel, 3600).await?;
    }
    world.submit_json(json!({"type": "duel.play", "duel": "over", "auto": true}).to_string()).await?;
    create_characters(&world, (0..150).map(|number| number.to_string())).await?;

    let play = world.recent_play(MINUTE, 1).await?;
    assert_eq!((play.entries, play.live_matches, play.until.since(play.since)), (160, 2, MINUTE));
    assert_eq!(json!(play.latest), json!([{"stream": "duel/last", "time": clock.now(), "waiting_for": ["attacker"]}]));
    Ok(())
}

#[tokio::test]
async fn a_busy_world_is_told_of_for_a_shorter_time() -> Test {
    let clock = Clock::new();
    let world = clock.builder().in_memory().await?;
    start_duel(&world, "early", 3600).await?;
    clock.jump(10);
    create_characters(&world, (0..5000).map(|number| number.to_string())).await?;

    let play = world.recent_play(MINUTE, 1).await?;
    assert_eq!((play.entries, play.live_matches, play.until.since(play.since).as_secs()), (5000, 0, 10));
    Ok(())
}

#[tokio::test]
async fn states_are_searched_a_bounded_step_at_a_time() -> Test {
    let world = World::in_memory().await?;
    let mut musters = Vec::new();
    for number in 0..1002 {
        let general = General::new(if number % 1001 < 2 { "Guān Yǔ" } else { "Pang De" }, 50, 50, 50)?;
        musters.push(world.submit(Muster::new(format!("t{number:04}"), "Shu", general)?).enqueue().await);
    }
    for muster in musters {
        muster.await?;
    }
    let step = async |after: &str, limit| {
        let search = world.list("troop").after(after).limit(limit).search_states("GUA\u{304}N").await;
        search.map(|search| json!([Vec::from_iter(search.found.iter().map(|one| &one.summary.id)), search.next]))
    };

    assert_eq!(step("", 1).await?, json!([["t0000"], "t0000"]));
    assert_eq!(step("t0000", 5).await?, json!([["t0001"], "t1000"]));
    assert_eq!(step("t1000", 1).await?, json!([["t1001"], null]));
    Ok(())
}
