//! States, lists, queries and the raw log.

use std::sync::{Arc, Mutex};

use serde_json::{Value, json};
use turnlog::{
    Error, History, Id, LogEntry, Moment, StorageErrorKind, World,
    character::{Attack, Character, Create},
    game::{Game, Start},
    levels::LevelRow,
};

use crate::support::{Clock, Scratch, Test, create_characters};

fn positions(entries: &[LogEntry]) -> Vec<u64> {
    entries.iter().map(|entry| entry.position().get()).collect()
}

/// Entries 3, 4 and 5 each take 100 from bob, an hour apart.
async fn three_attacks(clock: &Clock) -> Result<World, Box<dyn std::error::Error>> {
    let world = clock.builder().snapshot_every(2).in_memory().await?;
    create_characters(&world, ["ann", "bob"]).await?;
    for actor in ["north", "south", "north"] {
        clock.jump(3600);
        world.submit(Attack::with_damage("ann", "bob", 100)?).actor(actor).await?;
    }
    Ok(world)
}

#[tokio::test]
async fn a_state_can_be_read_at_any_position_or_time() -> Test {
    let clock = Clock::new();
    let world = three_attacks(&clock).await?;
    let bob = || world.state::<Character>("bob");

    for (position, health) in [(2, 1000), (3, 900), (4, 800), (5, 700)] {
        assert_eq!(bob().at(position).await?.health, health);
    }
    assert_eq!(bob().at(clock.now()).await?.health, 700);
    clock.jump(-1);
    assert_eq!(bob().at(clock.now().to_string().parse::<Moment>()?).await?.health, 800);
    assert!(matches!(bob().at(1).await, Err(Error::NotFound(_))));
    assert!(matches!(bob().at("1999-01-01".parse::<Moment>()?).await, Err(Error::NotFound(_))));
    assert!(matches!(bob().at(6).await, Err(Error::PastHead { .. })));
    Ok(())
}

#[tokio::test]
async fn a_state_as_json_is_its_view_and_its_version() -> Test {
    let world = three_attacks(&Clock::new()).await?;
    let typed = serde_json::to_value(world.state::<Character>("bob").await?)?;
    let untyped = serde_json::to_value(world.state_json(world.catalog().stream("Character", "bob")?).await?)?;

    assert_eq!((&typed["health"], &typed["version"]), (&json!(700), &json!(4)));
    assert_eq!(typed, untyped);
    assert!(matches!(world.state::<Game>("").await, Err(Error::Invalid(_))));
    Ok(())
}

#[tokio::test]
async fn streams_are_listed_by_kind_searched_and_paged() -> Test {
    let world = World::in_memory().await?;
    create_characters(&world, ["b", "a%", "ab", "Ab"]).await?;
    world.submit(Start::new("ab")?).await?;
    let ids = async |listing: turnlog::Listing| {
        listing.await.map(|streams| streams.into_iter().map(|stream| stream.id).collect::<Vec<_>>())
    };

    assert_eq!(ids(world.list("character")).await?, ["Ab", "a%", "ab", "b"]);
    assert_eq!(ids(world.list("character").after("a%").limit(1)).await?, ["ab"]);
    assert_eq!(ids(world.list("character").containing("AB")).await?, ["Ab", "ab"]);
    assert_eq!(ids(world.list("character").containing("%")).await?, ["a%"]);
    assert!(world.list("charcter").await.is_err_and(|error| error.to_string().contains("`character`")));
    Ok(())
}

#[tokio::test]
async fn a_table_is_queried_by_text_as_its_columns_types_read_it() -> Test {
    let world = World::in_memory().await?;
    for (id, level) in [("true", 2), ("null", 3), ("7", 3)] {
        world.submit(Create::new(id)?.level(level)?).await?;
    }
    let ids = async |query: turnlog::TableQuery| -> Result<Vec<Value>, Box<dyn std::error::Error>> {
        let rows = serde_json::from_str::<Vec<Value>>(&serde_json::to_string(&query.await?)?)?;
        Ok(rows.into_iter().map(|row| row["id"].clone()).collect())
    };
    let levels = || world.query_table("levels");

    for id in ["true", "null", "7"] {
        assert_eq!(ids(levels().equal("id", id)).await?, [id]);
    }
    assert_eq!(ids(levels().equal("rank", "3").equal("active", "true").descending("id")).await?, ["null", "7"]);
    assert_eq!(ids(levels().ascending("rank").offset(1).limit(1)).await?, ["7"]);
    for wrong in [levels().equal("rank", "high"), levels().ascending("rnak"), world.query_table("level")] {
        assert!(matches!(wrong.await, Err(Error::Invalid(_))));
    }
    Ok(())
}

#[tokio::test]
async fn the_log_is_searched_by_stream_type_actor_and_time() -> Test {
    let clock = Clock::new();
    let world = three_attacks(&clock).await?;
    clock.jump(-3600);

    let cases = [
        (world.log().after(3), vec![4, 5]),
        (world.log().after(99), vec![]),
        (world.log().stream(Id::<Character>::new("bob")?), vec![2, 3, 4, 5]),
        (world.log().of_type("Character.Create"), vec![1, 2]),
        (world.log().of_type("character.damaged").actor("north".parse()?), vec![3, 5]),
        (world.log().since(clock.now()), vec![4, 5]),
        (world.log().until(clock.now()), vec![1, 2, 3, 4]),
    ];
    for (search, expected) in cases {
        assert_eq!(positions(&search.first(10).await?), expected);
    }
    assert_eq!(positions(&world.log().first(2).await?), [1, 2]);
    Ok(())
}

#[tokio::test]
async fn reading_the_log_ends_at_the_head_that_it_found() -> Test {
    let world = World::in_memory().await?;
    create_characters(&world, (0..600).map(|number| number.to_string())).await?;

    let (mut entries, mut read) = (world.log().read(), Vec::new());
    while let Some(entry) = entries.next().await {
        if read.is_empty() {
            world.submit(Create::new("late")?).await?;
        }
        read.push(entry?);
    }
    assert_eq!(positions(&read), (1..=600).collect::<Vec<_>>());
    Ok(())
}

#[tokio::test]
async fn a_rebuild_reports_its_progress_and_gives_the_same_rows() -> Test {
    let world = three_attacks(&Clock::new()).await?;
    let rows = async || world.query_table("history").await.map(|rows| format!("{rows:?}"));
    let before = rows().await?;

    let steps = Arc::new(Mutex::new(Vec::new()));
    let seen = steps.clone();
    world.rebuild::<History>().on_progress(move |step| seen.lock().unwrap().push((step.done, step.total))).await?;
    for name in ["snapshots", "indexes"] {
        world.rebuild_named(name).await?;
    }

    assert_eq!(steps.lock().unwrap().first(), Some(&(0, Some(5))));
    assert_eq!(steps.lock().unwrap().last(), Some(&(5, Some(5))));
    assert_eq!(rows().await?, before);
    assert!(matches!(world.rebuild_named("histroy").await, Err(Error::Invalid(_))));
    Ok(())
}

#[tokio::test]
async fn only_open_creates_a_world_and_a_read_only_one_is_never_written() -> Test {
    let (scratch, builder) = (Scratch::new()?, World::builder().built_in());
    for missing in [builder.open_existing(&scratch.path).await, builder.open_read_only(&scratch.path).await] {
        assert!(matches!(missing, Err(Error::Storage(cause)) if cause.kind() == StorageErrorKind::NoWorld));
    }
    assert!(!scratch.path.exists());

    let world = builder.open(&scratch.path).await?;
    world.submit(Create::new("ann")?).await?;
    world.close().await?;
    let bytes = std::fs::read(&scratch.path)?;

    let reader = builder.open_read_only(&scratch.path).await?;
    assert_eq!(reader.query(LevelRow::highest_first()).await?.len(), 1);
    assert!(matches!(reader.submit(Create::new("bob")?).await, Err(turnlog::SubmitError::Storage(_))));
    reader.close().await?;
    assert!(std::fs::read(&scratch.path)? == bytes);
    Ok(())
}

#[tokio::test]
async fn a_mistyped_url_is_not_taken_for_a_path_and_keeps_its_password_to_itself() {
    for text in ["postgresql+asyncpg://app:hunter2@db/x", " postgres://app:hunter2@db/x", "host=db password=hunter2"] {
        let error = World::open(text).await.unwrap_err();
        assert!(matches!(error, Error::Invalid(_)), "{error}");
        assert!(!format!("{error} {:?}", turnlog::Location::from(text)).contains("hunter2"));
    }
}
