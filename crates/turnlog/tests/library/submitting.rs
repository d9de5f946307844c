//! Commands, with their keys, expectations and results.

use futures_util::future::join_all;
use serde_json::json;
use turnlog::{
    Error, HistoryLine, Id, SubmitError, World,
    character::{self, Attack, Character, Create},
    game::{self, AddSurvivor, Game, Start},
};

use crate::support::{Scratch, Test, create_characters};

#[tokio::test]
async fn an_accepted_command_is_there_after_reopening() -> Test {
    let scratch = Scratch::new()?;
    let world = World::open(&scratch.path).await?;
    world.submit(Start::new("g1")?).await?;
    world.submit(AddSurvivor::new("g1", "Ann")?).key("k").actor("lobby").meta(json!({"why": 1})).await?;
    world.close().await?;

    let world = World::open(&scratch.path).await?;
    let game = world.state::<Game>("g1").await?;
    assert_eq!((game.survivors.len(), game.version().get()), (1, 2));
    assert_eq!(world.query(HistoryLine::of(game.game.clone())).await?.len(), 2);
    let entry = &world.log().after(1).first(1).await?[0];
    assert_eq!((entry.key(), entry.actor(), entry.meta()), (Some("k"), Some("lobby"), Some(r#"{"why":1}"#)));
    Ok(())
}

#[tokio::test]
async fn a_refusal_is_typed_and_stores_nothing_and_leaves_its_key_free() -> Test {
    let world = World::in_memory().await?;
    world.submit(Start::new("g1")?).await?;
    world.submit(AddSurvivor::new("g1", "Ann")?).await?;

    let refused = world.submit(AddSurvivor::new("g1", "ANN")?).key("k").await;
    assert!(matches!(refused, Err(SubmitError::Refused(game::Refusal::NameTaken { .. }))), "{refused:?}");
    assert_eq!(world.submit(AddSurvivor::new("g1", "Bob")?).key("k").await?.position().get(), 3);
    Ok(())
}

#[tokio::test]
async fn a_key_gives_its_first_result_again_and_refuses_another_command() -> Test {
    let world = World::in_memory().await?;
    let first = world.submit(Create::new("ann")?).key("k").await?;
    world.submit(Create::new("bob")?).await?;

    let again = world.submit_json(r#"{"type":"character.create","character":"ann","key":"k","actor":"other"}"#).await?;
    let mut expected = serde_json::to_value(&first)?;
    expected["repeat"] = true.into();
    assert_eq!(serde_json::to_value(&again)?, expected);

    let other = world.submit(Create::new("cy")?).key("k").await;
    assert!(matches!(other, Err(SubmitError::KeyReused { position, .. }) if position.get() == 1), "{other:?}");
    assert_eq!(world.head().await?.position().get(), 2);
    Ok(())
}

#[tokio::test]
async fn the_key_is_checked_first_then_the_expectation_then_the_rules() -> Test {
    let world = World::in_memory().await?;
    let ann = Id::<Character>::new("ann")?;
    world.submit(Create::new(&ann)?).key("k").expect(ann.clone(), 0).await?;

    assert!(world.submit(Create::new(&ann)?).key("k").expect(ann.clone(), 0).await?.is_repeat());
    let stale = world.submit(Create::new(&ann)?).expect(ann.clone(), 0).await;
    assert!(matches!(stale, Err(SubmitError::VersionConflict { actual, .. }) if actual.get() == 1), "{stale:?}");
    let twice = world.submit(Create::new(&ann)?).expect(ann.clone(), 1).await;
    assert!(matches!(twice, Err(SubmitError::AlreadyExists(_))), "{twice:?}");
    Ok(())
}

#[tokio::test]
async fn a_value_that_is_not_valid_names_its_field() -> Test {
    let world = World::in_memory().await?;
    let create = || Create::new("ann").map(|create| world.submit(create));
    let unknown_kind: turnlog::StreamId = "dragon/1".parse()?;
    let cases = [
        ("key", create()?.key("k".repeat(129))),
        ("actor", create()?.actor("a\nb")),
        ("meta", create()?.meta([1])),
        ("expect", create()?.expect(unknown_kind, 0)),
    ];
    for (field, submission) in cases {
        let result = submission.await;
        assert!(matches!(&result, Err(SubmitError::Invalid(invalid)) if invalid.field() == Some(field)), "{result:?}");
    }
    assert_eq!(world.head().await?.position().get(), 0);
    Ok(())
}

#[tokio::test]
async fn json_must_hold_exactly_one_command() -> Test {
    let world = World::in_memory().await?;
    let start = r#"{"type":"game.start","game":"g1"}"#;
    for (text, cause) in [(String::new(), "there is nothing"), (format!("{start}\n{start}"), "line 2: expected one")] {
        let result = world.submit_json(text).await;
        assert!(matches!(&result, Err(SubmitError::Invalid(invalid)) if invalid.to_string().contains(cause)));
    }
    assert_eq!(world.submit_json(format!("\u{feff}{start}\r\n")).await?.position().get(), 1);
    Ok(())
}

#[tokio::test]
async fn a_command_of_rules_that_the_world_lacks_is_invalid() -> Test {
    let world = World::builder().rules::<character::Rules>().in_memory().await?;
    let parsed = World::builder().built_in().catalog()?.parse(r#"{"type":"game.start","game":"g1"}"#)?;
    assert!(parsed.is::<Start>() && !parsed.is::<Create>());

    assert!(matches!(world.submit(Start::new("g1")?).await, Err(SubmitError::Invalid(_))));
    assert!(matches!(world.submit_parsed(parsed).await, Err(SubmitError::Invalid(_))));
    Ok(())
}

#[tokio::test]
async fn enqueued_commands_are_decided_in_order_and_a_refusal_spares_its_neighbours() -> Test {
    let world = World::builder().built_in().queue_capacity(4).in_memory().await?;
    create_characters(&world, ["ann", "bob"]).await?;

    let mut results = Vec::new();
    for target in ["bob", "ann", "bob", "nobody"].repeat(25) {
        results.push(world.submit(Attack::with_damage("ann", target, 1)?).enqueue().await);
    }
    let results = join_all(results).await;
    let positions: Vec<_> = results.iter().step_by(2).flatten().map(|accepted| accepted.position().get()).collect();
    assert_eq!(positions, (3..=52).collect::<Vec<_>>());
    assert!(results.iter().skip(1).step_by(2).all(Result::is_err));
    Ok(())
}

#[tokio::test]
async fn a_closed_world_says_so_through_every_clone() -> Test {
    let world = World::in_memory().await?;
    let clone = world.clone();
    world.close().await?;
    world.close().await?;

    assert!(matches!(clone.submit(Start::new("g1")?).await, Err(SubmitError::Closed)));
    assert!(matches!(clone.head().await, Err(Error::Closed)));
    assert!(matches!(clone.rebuild_all().await, Err(Error::Closed)));
    assert!(clone.subscribe().next().await.is_none());
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn handles_and_their_futures_cross_threads() -> Test {
    fn shared<T: Send + Sync + 'static>(value: T) -> T {
        value
    }
    let world = shared(World::in_memory().await?);
    let mut events = shared(world.subscribe());
    let accepted = shared(tokio::spawn(shared(world.submit(Start::new("g1")?)).into_future()).await??);
    let heard = tokio::spawn(async move { events.next().await }).await?.transpose()?;
    assert_eq!(heard.map(|event| event.position()), Some(accepted.position()));
    Ok(())
}
