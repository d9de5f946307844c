//! An event or a state changes its shape.

use serde_json::json;
use turnlog::Location;
use turnlog_testkit::Scenario;

use crate::{
    releases::{first, second, second::Race},
    support::{Test, assert_clean, export, history, play, start},
};

on_both_stores!(
    old_events_are_upcast_on_reading_and_their_bytes_stay,
    read_models_derive_old_events_again_in_their_new_shape,
    snapshots_of_an_earlier_state_are_not_used,
);

async fn old_events_are_upcast_on_reading_and_their_bytes_stay(location: &Location) -> Test {
    let old = first::program().open(location).await?;
    play(&old, [start("r1"), first::roll("r1")]).await?;
    let (steps, stored) = (old.state::<first::Race>("r1").await?.square, export(&old).await?);
    old.close().await?;

    let new = second::program().open(location).await?;
    assert_eq!(new.state::<Race>("r1").await?.square, steps);
    let moved = new.subscribe().after(1).next().await.ok_or("no event")??;
    assert_eq!(moved.data().get(), format!(r#"{{"dice":[{steps}]}}"#));

    play(&new, [second::roll("r1")]).await?;
    let grown = export(&new).await?;
    assert!(stored.contains(&format!(r#""schema":1,"data":{{"steps":{steps}}}"#)), "{stored}");
    assert!(grown.strip_prefix(&stored).is_some_and(|rest| rest.contains(r#""schema":2,"data":{"dice":["#)), "{grown}");
    assert_clean(&new).await
}

async fn read_models_derive_old_events_again_in_their_new_shape(location: &Location) -> Test {
    let old = first::program().open(location).await?;
    play(&old, [start("r1"), first::roll("r1")]).await?;
    let steps = old.state::<first::Race>("r1").await?.square;
    assert_eq!(history(&old, "r1").await?, ["The race began", &format!("The runner moved {steps} squares")]);

    let new = second::program().open(location).await?;
    assert_eq!(history(&new, "r1").await?, ["The race began", &format!("The runner rolled [{steps}]")]);
    assert_clean(&new).await
}

async fn snapshots_of_an_earlier_state_are_not_used(location: &Location) -> Test {
    let old = first::program().snapshot_every(1).open(location).await?;
    play(&old, [start("r1"), first::roll("r1")]).await?;
    assert_eq!(old.audit().await?.checks.derived.map(|derived| derived.snapshots), Some(1));

    let new = second::program().open(location).await?;
    assert_eq!(new.state::<Race>("r1").await?.rules, 1);
    assert_clean(&new).await
}

#[test]
fn the_test_kit_starts_from_events_as_they_were_stored() {
    let mut scenario = Scenario::new::<second::Rules>();
    scenario.given_stored::<Race>("r1", "started", 1, json!({}));
    scenario.given_stored::<Race>("r1", "moved", 1, json!({"steps": 4}));
    scenario.then_shows::<Race>("r1", json!({"square": 4, "rules": 1}));
}
