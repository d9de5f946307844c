//! A rule changes under a new rules version.

use std::iter::repeat_n;

use turnlog::{Location, SubmitError, World};

use crate::{
    releases::{
        first,
        second::{self, FINISH, Race, RaceEvent},
    },
    support::{Test, assert_clean, play, start},
};

on_both_stores!(
    old_entries_replay_under_the_rules_that_decided_them,
    a_match_in_progress_keeps_the_rules_that_it_began_with,
    a_key_is_still_a_repeat_after_its_command_changed_shape,
);

async fn old_entries_replay_under_the_rules_that_decided_them(location: &Location) -> Test {
    let old = first::program().open(location).await?;
    // The last of these is past the finish line, however the dice fall.
    play(&old, [start("r1")].into_iter().chain(repeat_n(first::roll("r1"), FINISH as usize + 1))).await?;

    let new = second::program().open(location).await?;
    let refused = new.submit_json(second::roll("r1")).await;
    assert!(matches!(&refused, Err(SubmitError::Refused(refusal)) if refusal.code() == "finished"), "{refused:?}");
    play(&new, [start("r2")]).await?;

    let last_two = new.log().after(u64::from(FINISH) + 1).first(9).await?;
    assert_eq!(last_two.iter().map(|entry| entry.rules_version()).collect::<Vec<_>>(), [1, 2]);
    assert_eq!(new.audit().await?.checks.replay.map(|replay| replay.checked), Some(u64::from(FINISH) + 3));
    assert_clean(&new).await
}

async fn dice_rolled(world: &World, race: &str) -> Test<usize> {
    match world.submit_json(second::roll(race)).await?.events().first().and_then(|event| event.of::<Race>()) {
        Some(RaceEvent::Moved { dice }) => Ok(dice.len()),
        other => Err(format!("{other:?} is no move").into()),
    }
}

async fn a_match_in_progress_keeps_the_rules_that_it_began_with(location: &Location) -> Test {
    play(&first::program().open(location).await?, [start("begun"), first::roll("begun")]).await?;

    let new = second::program().open(location).await?;
    play(&new, [start("fresh")]).await?;
    assert_eq!(dice_rolled(&new, "begun").await?, 1);
    assert_eq!(dice_rolled(&new, "fresh").await?, 2);
    assert_clean(&new).await
}

async fn a_key_is_still_a_repeat_after_its_command_changed_shape(location: &Location) -> Test {
    let old = first::program().open(location).await?;
    play(&old, [start("r1"), start("r2")]).await?;
    let rolled = old.submit_json(first::roll("r1")).key("move-1").await?;

    let new = second::program().open(location).await?;
    let retried = new.submit_json(second::roll("r1")).key("move-1").await?;
    assert!(retried.is_repeat() && retried.position() == rolled.position());
    let other = new.submit_json(second::roll("r2")).key("move-1").await;
    assert!(matches!(other, Err(SubmitError::KeyReused { .. })), "{other:?}");
    Ok(())
}
