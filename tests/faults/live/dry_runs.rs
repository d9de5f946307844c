use std::sync::atomic::{AtomicU8, Ordering};

use serde_json::json;
use turnlog::{Seed, SubmitError, World};
use turnlog_tests::{Clock, Faults, Site, eventually};

use super::parlour::{Guess, Refusal, open, parlour, player, record, stream};
use crate::support::{Test, entries, submit};

on_both_stores!(
    a_dry_run_answers_as_the_command_would_and_stores_nothing,
    only_the_host_tries_what_is_not_open_to_dry_runs,
    a_dry_run_neither_uses_up_dice_nor_waits_for_the_writer,
);

fn guess(guess: u32) -> Guess<true> {
    Guess::new("h", "a", guess)
}

async fn a_dry_run_answers_as_the_command_would_and_stores_nothing(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    open(&world, "hall/h", &[("a", "ann")]).await?;
    let as_ann = |command| world.submit(command).sent_by(player("ann")).key("k");

    as_ann(guess(1)).dry_run().await?;
    assert!(matches!(as_ann(guess(99)).dry_run().await, Err(SubmitError::Refused(Refusal::TooHigh { .. }))));
    let stale = as_ann(guess(1)).expect(stream("hall/h"), 1).dry_run().await;
    assert!(matches!(stale, Err(SubmitError::VersionConflict { .. })));
    assert_eq!(entries(&world).await, 1);

    assert!(!as_ann(guess(2)).await?.is_repeat());
    as_ann(guess(2)).dry_run().await?;
    let reused = as_ann(guess(3)).dry_run().await;
    assert!(matches!(reused, Err(SubmitError::KeyReused { key, .. }) if key.as_str() == "k"));
    world.close().await?;
    assert!(matches!(as_ann(guess(2)).dry_run().await, Err(SubmitError::Closed)));
    Ok(())
}

async fn only_the_host_tries_what_is_not_open_to_dry_runs(site: &Site) -> Test {
    let world = site.open_with(parlour()).await;
    open(&world, "hall/h", &[("a", "ann")]).await?;
    // The answer must not depend on whether the guess is too high.
    for number in [1, 99] {
        let unmarked = world.submit(Guess::<false>::new("h", "a", number)).sent_by(player("ann")).dry_run().await;
        assert!(matches!(unmarked, Err(SubmitError::Forbidden { .. })));
        let strangers = world.submit(guess(number)).sent_by(player("cy")).dry_run().await;
        assert!(matches!(strangers, Err(SubmitError::Forbidden { .. })));
    }
    Ok(world.submit(Guess::<false>::new("h", "a", 1)).dry_run().await?)
}

async fn a_dry_run_neither_uses_up_dice_nor_waits_for_the_writer(site: &Site) -> Test {
    let draws = std::sync::Arc::new(AtomicU8::new(0));
    let (faults, counted) = (Faults::default(), draws.clone());
    let entropy = move || Seed::from([counted.fetch_add(1, Ordering::SeqCst); 32]);
    let world = site.open_with(faults.afflict(Clock::default().drive(parlour()).entropy(entropy))).await;
    open(&world, "hall/h", &[("a", "ann")]).await?;

    let _hold = faults.hold_writer(&world).await;
    let before = draws.load(Ordering::SeqCst);
    eventually(world.submit(guess(1)).dry_run()).await?;
    assert_eq!(draws.load(Ordering::SeqCst), before);
    Ok(())
}

#[tokio::test]
async fn a_refusal_has_its_fields_without_secrets_if_its_rule_set_gives_them() -> Test {
    let world = parlour().open(turnlog::Location::memory()).await?;
    let refusal = async |world: &World, command| json!(submit(world, command).await.unwrap_err());
    let too_high = json!({"type": "parlour.guess", "hall": "h", "seat": "a", "guess": 99});
    assert_eq!(refusal(&world, too_high.clone()).await.get("details"), None, "the engine's refusals have none");

    open(&world, "hall/h", &[("a", "ann")]).await?;
    let details = json!({"guess": 99, "number": null});
    assert_eq!(
        refusal(&world, too_high.clone()).await,
        json!({"status": "refused", "code": "too_high", "message": "99 is too high", "details": details})
    );
    record(&world, "hall/h", json!(["closed"])).await?;
    assert_eq!(refusal(&world, too_high).await["details"], json!({}));

    open(&world, "hall/i", &[("a", "ann")]).await?;
    let of_other_rules = refusal(&world, json!({"type": "_bots.seat", "stream": "hall/i", "seat": "z"})).await;
    assert_eq!((&of_other_rules["code"], of_other_rules.get("details")), (&json!("no_such_seat"), None));
    Ok(())
}
