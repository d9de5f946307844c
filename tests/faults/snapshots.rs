//! With or without snapshots, a state is the fold of its events from the start.

use serde_json::{Value, json};
use turnlog::{World, WorldBuilder};
use turnlog_tests::Site;

use crate::{
    support::{Test, ann_and_bob, damage, examples, hit, repeatable},
    till::{self, Till, pay},
};

on_both_stores!(
    a_snapshot_on_any_boundary_changes_no_state_and_no_decision,
    a_damaged_snapshot_is_passed_over,
    a_snapshot_from_other_logic_is_passed_over,
);

/// Every state that a command leaves, read at once and again at the end, and then the head.
async fn play_the_examples(world: &World) -> Vec<Value> {
    let (mut changes, mut seen) = (Vec::new(), Vec::new());
    for command in examples() {
        for event in world.submit_json(command).await.unwrap().events() {
            seen.push(json!(world.state_json(event.stream().clone()).await.unwrap()));
            changes.push((event.stream().clone(), event.position()));
        }
    }
    changes.dedup();
    for (stream, position) in changes {
        seen.push(json!(world.state_json(stream).at(position).await.unwrap()));
    }
    seen.push(world.head().await.unwrap().to_string().into());
    seen
}

async fn a_snapshot_on_any_boundary_changes_no_state_and_no_decision(site: &Site) -> Test {
    let from_the_start = play_the_examples(&repeatable().snapshot_every(u64::MAX).in_memory().await?).await;
    // Without a cache, every command is decided on a snapshot and the events after it.
    let forgetful = |events| -> WorldBuilder { repeatable().cache_bytes(0).snapshot_every(events) };
    assert_eq!(play_the_examples(&site.open_with(forgetful(1)).await).await, from_the_start);
    assert_eq!(site.count("SELECT count(*) FROM snapshots"), site.count("SELECT count(DISTINCT stream) FROM events"));
    for events in [2, 3] {
        assert_eq!(play_the_examples(&forgetful(events).in_memory().await?).await, from_the_start, "every {events}");
    }
    Ok(())
}

async fn a_damaged_snapshot_is_passed_over(site: &Site) -> Test {
    let (world, _) = ann_and_bob(site, Site::builder().cache_bytes(0).snapshot_every(1)).await;
    let changes = [
        r#"state = replace(state, '"health":', '"health":1')"#,
        "state = substr(state, 1, 20)",
        "state = (SELECT state FROM snapshots WHERE stream = 'character/ann')",
        "version = version - 1",
        "version = version + 1",
        "version = -1",
        "position = 1",
        "position = 9223372036854775807",
        "checksum = substr(checksum, 1, 5)",
    ];
    for (taken, change) in (0..).zip(changes) {
        site.run_sql(&format!("UPDATE snapshots SET {change} WHERE stream = 'character/bob'"))?;
        assert_eq!(damage(&world).await, taken, "{change}");
        assert_eq!(json!(hit(&world, 1).await?)["events"][0]["data"]["health"], 999 - taken, "{change}");
    }
    turnlog_tests::assert_sound(&world).await;
    Ok(())
}

async fn a_snapshot_from_other_logic_is_passed_over(site: &Site) -> Test {
    let old = site.open_with(Site::builder().rules::<till::Rules<1>>().snapshot_every(1)).await;
    for _ in 0..3 {
        pay(&old, "", 0).await?;
    }
    let new = site.open_with(Site::builder().rules::<till::Rules<2>>().snapshot_every(1)).await;
    assert_eq!(new.state::<Till<2>>("t").await?.worth, 6);

    pay(&new, "", 0).await?;
    assert_eq!(site.count("SELECT count(*) FROM snapshots WHERE state_version = 2"), 1);
    assert_eq!(old.state::<Till<1>>("t").await?.worth, 4);
    Ok(())
}
