//! The host looks at a new version of the rules, and switches to it.

use std::iter::repeat_n;

use futures_util::future::join;
use turnlog::{Error, Location, Position, SubmitError, World};

use crate::{
    releases::{bell, canary, first, second},
    support::{Test, assert_clean, export, play, start},
};

on_both_stores!(
    it_is_one_entry_that_switches_every_process,
    commands_that_are_queued_with_it_never_fall_back,
    it_cannot_be_posted_nor_name_what_the_program_lacks,
    a_check_counts_and_shows_what_would_have_gone_otherwise,
);

async fn versions(world: &World) -> Test<Vec<(Option<u32>, u32, bool)>> {
    Ok(world.rules().await?.iter().map(|rules| (rules.active, rules.known, rules.held)).collect())
}

async fn it_is_one_entry_that_switches_every_process(location: &Location) -> Test {
    let old = first::program().rules::<bell::Rules<1>>().open(location).await?;
    assert_eq!(versions(&old).await?, [(None, 1, false); 2]);
    play(&old, [start("r1"), bell::set("b1")]).await?;
    let program = canary::program().rules::<bell::Rules<2>>();
    let (one, other) = (program.open(location).await?, program.open(location).await?);
    play(&other, [first::roll("r1")]).await?;
    assert_eq!(versions(&other).await?, [(Some(1), 2, true); 2]);

    let (first_try, second_try) = join(one.activate_rules("race"), one.activate_rules("race")).await;
    assert_eq!(Vec::from_iter(first_try?.into_iter().chain(second_try?)), [Position::new(4)]);
    assert_eq!(other.activate_rules("race").await?, None);
    one.rebuild_all().await?;
    one.rebuild_named("indexes").await?;
    assert_eq!(versions(&other).await?, [(Some(2), 2, false), (Some(1), 2, true)]);
    assert_eq!(versions(&old).await?, [(Some(2), 1, false), (Some(1), 1, false)]);

    // No entry under version 2 has been stored yet.
    assert!(matches!(old.submit_json(first::roll("r1")).await, Err(SubmitError::Outdated(_))));
    assert!(matches!(old.activate_rules("race").await, Err(Error::Outdated(_))));
    assert_clean(&old).await?;
    play(&old, [bell::set("b2")]).await?;
    play(&other, [second::cheer("r1"), bell::set("b3")]).await?;
    let entries = one.log().after(4).first(9).await?;
    assert_eq!(entries.iter().map(|entry| entry.rules_version()).collect::<Vec<_>>(), [1, 2, 1]);
    assert_clean(&one).await
}

async fn commands_that_are_queued_with_it_never_fall_back(location: &Location) -> Test {
    play(&first::program().open(location).await?, [start("r0")]).await?;
    let new = canary::program().queue_capacity(64).open(location).await?;
    let starts = play(&new, (1..=2000).map(|number| start(&format!("r{number}"))));
    let (played, activated) = join(starts, new.activate_rules("race")).await;
    played?;
    let activated = activated?.ok_or("no entry")?.get();
    play(&new, [start("last")]).await?;
    for (position, line) in (1..).zip(export(&new).await?.lines()) {
        assert_eq!(line.contains(r#""rules":2,"command""#), position > activated, "{line}");
    }
    Ok(())
}

async fn it_cannot_be_posted_nor_name_what_the_program_lacks(location: &Location) -> Test {
    let world = canary::program().open(location).await?;
    let posted = world.submit_json(r#"{"type":"_rules.activate","rules":"race","version":99}"#).await;
    assert!(matches!(posted, Err(SubmitError::Invalid(_))), "{posted:?}");
    for name in ["rase", "_tokens", ""] {
        let activated = world.activate_rules(name).await;
        assert!(matches!(&activated, Err(Error::Invalid(why)) if why.to_string().contains("race")), "{activated:?}");
    }
    assert_eq!(world.head().await?.position().get(), 0);
    Ok(())
}

async fn a_check_counts_and_shows_what_would_have_gone_otherwise(location: &Location) -> Test {
    let old = first::program().rules::<bell::Rules<1>>().open(location).await?;
    play(&old, [start("r1")].into_iter().chain(repeat_n(first::roll("r1"), 40)).chain([bell::set("b")])).await?;
    let new = canary::program().open_read_only(location).await?;
    let (mut square, mut expected) = (0, Vec::new());
    for (position, &steps) in (2..).zip(&new.state::<canary::Race>("r1").await?.moves) {
        if steps == 1 || square >= second::FINISH {
            expected.push((position, square >= second::FINISH));
        }
        square += steps;
    }

    let check = new.check_rules(99).await?;
    let found = check.differences.iter().map(|one| (one.position.get(), one.message.contains("the race is over")));
    assert_eq!(found.collect::<Vec<_>>(), expected);
    assert!(
        check.differences.iter().all(|one| one.expected.iter().all(|event| event.as_str().contains(r#""steps":2"#)))
    );
    let brief = new.check_rules(1).await?;
    assert_eq!((brief.entries, brief.unchecked, brief.differences.len()), (42, 1, 1));
    assert_eq!((brief.differing, brief.by_command.get("race.roll")), (expected.len() as u64, Some(&brief.differing)));
    assert_eq!(old.check_rules(9).await?.differing, 0);
    Ok(())
}
