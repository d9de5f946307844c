//! A program meets what a newer one wrote.

use turnlog::{Error, Health, Location, Query, SubmitError, World, character};

use crate::{
    releases::{first, second},
    support::{Test, assert_clean, export, history, play, start, status},
};

on_both_stores!(
    it_stops_writing_rules_that_have_a_newer_version_and_no_others,
    an_unknown_type_or_schema_is_named_by_position_and_spoils_only_its_stream,
    the_chain_audit_and_the_export_need_no_knowledge_of_the_events,
    the_history_stands_in_for_unknown_events_until_a_program_knows_them,
    it_leaves_unknown_events_to_the_newer_program_unless_a_query_asks,
    it_leaves_its_own_events_to_the_newer_program_once_that_upcasts_them,
);

/// `typed` gets an unknown type at position 4, and `shaped` an unknown schema at 5. Gives the older program.
async fn overtaken(location: &Location) -> Test<World> {
    let old = first::program().rules::<character::Rules>().projection::<first::Paces>().open(location).await?;
    play(&old, [start("known"), start("typed"), start("shaped")]).await?;
    play(&second::program().open(location).await?, [second::cheer("typed"), second::roll("shaped")]).await?;
    Ok(old)
}

async fn it_stops_writing_rules_that_have_a_newer_version_and_no_others(location: &Location) -> Test {
    let running = overtaken(location).await?;
    let restarted = first::program().open(location).await?;
    for old in [&running, &restarted] {
        for command in [first::roll("known"), start("another")] {
            let result = old.submit_json(command).await;
            let names_both = |why: &str| why.contains("version 2 of the rules `race`") && why.contains("has version 1");
            assert!(matches!(&result, Err(SubmitError::Outdated(why)) if names_both(why)), "{result:?}");
        }
    }
    assert_eq!(running.submit(character::Create::new("ann")?).await?.position().get(), 6);
    Ok(())
}

async fn an_unknown_type_or_schema_is_named_by_position_and_spoils_only_its_stream(location: &Location) -> Test {
    let old = overtaken(location).await?;
    for (race, position, cause) in [("typed", 4, "does not know that type"), ("shaped", 5, "it has schema 2")] {
        let Err(Error::Unreadable(event)) = old.state::<first::Race>(race).await else { return Err(race.into()) };
        let message = event.to_string();
        assert!(event.is_unknown() && event.position().get() == position);
        assert!(message.contains(&format!("at position {position}")) && message.contains(cause), "{message}");
        assert_eq!(old.state::<first::Race>(race).at(3).await?.square, 0);
    }
    assert_eq!(old.state::<first::Race>("known").await?.square, 0);

    let asked = old.query(Query::<first::Pace>::all()).await;
    assert!(matches!(&asked, Err(Error::Stalled { position, .. }) if position.get() == 4), "{asked:?}");
    Ok(())
}

async fn the_chain_audit_and_the_export_need_no_knowledge_of_the_events(location: &Location) -> Test {
    let old = overtaken(location).await?;
    assert_eq!(export(&old).await?, export(&second::program().open(location).await?).await?);

    let chain = old.audit().skip_replay().skip_derived().await?;
    assert!(chain.is_clean() && chain.checks.chain.checked == 5, "{chain:#?}");

    let full = old.audit().await?;
    assert!(!full.is_clean());
    assert_eq!(full.checks.replay.map(|replay| (replay.checked, replay.unchecked)), Some((3, 2)));
    assert_eq!(full.faults.first().and_then(|fault| fault.position), Some(4.into()));
    Ok(())
}

async fn the_history_stands_in_for_unknown_events_until_a_program_knows_them(location: &Location) -> Test {
    let old = overtaken(location).await?;
    assert_eq!(history(&old, "known").await?, ["The race began"]);
    let lines = history(&old, "typed").await?;
    assert!(lines.last().is_some_and(|line| line.contains("position 4 cannot be read")), "{lines:?}");

    let new = second::program().open(location).await?;
    assert_eq!(history(&new, "typed").await?, ["The race began", "The crowd cheered"]);
    new.rebuild_all().await?;
    let report = new.audit().await?;
    assert!(report.faults.iter().all(|fault| fault.message.contains("`paces` was not compared")), "{report:#?}");
    Ok(())
}

/// Otherwise each stand-in that the older program wrote would cost the newer one a whole rebuild.
async fn it_leaves_unknown_events_to_the_newer_program_unless_a_query_asks(location: &Location) -> Test {
    let (old, new) = (first::program().open(location).await?, second::program().open(location).await?);
    play(&new, [start("r1")]).await?;
    new.catch_up().await?;

    play(&new, [second::cheer("r1")]).await?;
    old.catch_up().await?;
    let untouched = status(&new, "history").await?;
    assert_eq!((untouched.health, untouched.position.get()), (Health::Ok, 1));

    new.catch_up().await?;
    assert_eq!(history(&old, "r1").await?, ["The race began", "The crowd cheered"]);
    assert_clean(&new).await
}

async fn it_leaves_its_own_events_to_the_newer_program_once_that_upcasts_them(location: &Location) -> Test {
    let (old, new) = (first::program().open(location).await?, second::program().open(location).await?);
    play(&old, [start("r1"), first::roll("r1")]).await?;
    new.catch_up().await?;

    play(&old, [first::roll("r1")]).await?;
    old.catch_up().await?;
    let untouched = status(&new, "history").await?;
    assert_eq!((untouched.health, untouched.position.get()), (Health::Ok, 2));

    assert!(history(&old, "r1").await?.last().is_some_and(|line| line.starts_with("The runner moved")));
    assert!(history(&new, "r1").await?.last().is_some_and(|line| line.starts_with("The runner rolled")));
    assert_clean(&new).await
}
