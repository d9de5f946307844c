//! A new release holds its rules, so that the one before it can write too.

use turnlog::{Error, Health, Location, Query, SubmitError, World};

use crate::{
    releases::{bell, canary, first, second},
    support::{Place, Test, assert_clean, export, play, start, status},
};

on_both_stores!(
    it_writes_what_the_older_release_would_have,
    what_the_active_version_lacks_is_refused_by_name,
    a_changed_shape_is_told_at_the_start,
    a_newer_read_model_stays_beside_the_older_until_the_activation,
    a_rule_set_without_entries_begins_at_the_newest_version_unless_another_is_activated,
);

async fn it_writes_what_the_older_release_would_have(location: &Location) -> Test {
    let old = first::program().snapshot_every(2).open(location).await?;
    // The log has no roll yet, which does not make rolling new.
    play(&old, [start("r1")]).await?;
    let new = canary::program().snapshot_every(2).open(location).await?;
    let started = new.submit_json(start("r2")).key("k").await?;
    // Past the finish line of version 2, however the dice fall.
    for world in [&new, &new, &old, &old].repeat(10) {
        play(world, [first::roll("r2")]).await?;
    }

    assert_eq!(old.submit_json(start("r2")).key("k").await?.position(), started.position());
    let log = export(&old).await?;
    assert!(log.contains(r#"{"type":"race.start","race":"r2"}"#) && !log.contains(r#""rules":2"#), "{log}");
    let square: u32 = new.state::<canary::Race>("r2").await?.moves.iter().sum();
    assert_eq!(old.state::<first::Race>("r2").await?.square, square);
    assert_clean(&old).await?;
    assert_clean(&new).await
}

async fn what_the_active_version_lacks_is_refused_by_name(location: &Location) -> Test {
    play(&first::program().open(location).await?, [start("r1")]).await?;
    let new = canary::program().open(location).await?;
    let newer = [
        (second::cheer("r1"), "no command `race.cheer`"),
        (r#"{"type":"race.start","race":"r2","lead":3}"#.to_owned(), "`race.start` has no field `lead`"),
        (start("final"), "no event `race.cheered`"),
    ];
    for (command, lack) in &newer {
        for result in [new.submit_json(command).dry_run().await, new.submit_json(command).await.map(drop)] {
            let Err(error @ SubmitError::NotActive { .. }) = result else { return Err(format!("{result:?}").into()) };
            assert_eq!((error.status(), error.code()), ("refused", "not_active"));
            assert!(error.to_string().contains(lack) && error.to_string().contains("until version 2"), "{error}");
        }
    }
    assert_eq!(new.head().await?.position().get(), 1);

    new.activate_rules("race").await?;
    play(&new, newer.map(|(command, _)| command)).await?;
    assert_clean(&new).await
}

async fn a_changed_shape_is_told_at_the_start(location: &Location) -> Test {
    play(&first::program().rules::<bell::Rules<2>>().open(location).await?, [start("r1"), bell::set("b")]).await?;
    let copy = Place::file()?;
    first::program().open(location).await?.backup(&copy.location).await?;

    let cases: [(_, _, &[&str]); 3] = [
        (second::program(), location, &["`race.started` in schema 2", "`race.moved` in schema 2", "field `id`"]),
        // No release has written to the copy, so only its log tells.
        (second::program(), &copy.location, &["`race.started` in schema 2"]),
        (World::builder().rules::<bell::Rules<3>>(), location, &["`bells`", "version 2", "`bell.set`"]),
    ];
    for (program, location, named) in cases {
        let held = program.hold_rules(true);
        let Err(Error::CannotHold(why)) = held.open(location).await else { return Err(format!("{named:?}").into()) };
        assert!(named.iter().all(|name| why.contains(name)), "{why}");
        held.open_read_only(location).await?;
    }

    second::program().open(location).await?.activate_rules("race").await?;
    play(&second::program().hold_rules(true).open(location).await?, [second::roll("r1")]).await
}

async fn a_newer_read_model_stays_beside_the_older_until_the_activation(location: &Location) -> Test {
    let old = first::program().projection::<first::Paces>().open(location).await?;
    play(&old, [start("r1")]).await?;
    old.catch_up().await?;
    let new = canary::program().projection::<canary::Paces>().open(location).await?;
    assert_eq!(status(&new, "paces").await?.health, Health::Building);

    for moves in 1..=2 {
        play(&new, [first::roll("r1")]).await?;
        new.catch_up().await?;
        assert_eq!(new.query(Query::<second::Pace>::all().equal("moves", moves).above("squares", 0)).await?.len(), 1);
        assert_eq!(old.query(Query::<first::Pace>::all()).await?, [first::Pace { race: "r1".into(), moves }]);
        new.rebuild::<canary::Paces>().await?;
    }
    for world in [&old, &new] {
        assert_eq!(status(world, "paces").await?.health, Health::Ok);
        assert_clean(world).await?;
    }

    new.activate_rules("race").await?;
    assert_eq!(status(&old, "paces").await?.health, Health::Outdated);
    assert_eq!(new.query(Query::<second::Pace>::all().equal("moves", 2)).await?.len(), 1);
    assert_clean(&new).await
}

async fn a_rule_set_without_entries_begins_at_the_newest_version_unless_another_is_activated(
    location: &Location,
) -> Test {
    first::program().open(location).await?.activate_rules("race").await?;
    let new = canary::program().rules::<bell::Rules<2>>().open(location).await?;
    play(&new, [start("r1"), bell::set("b")]).await?;
    let entries = new.log().after(1).first(9).await?;
    assert_eq!(entries.iter().map(|entry| entry.rules_version()).collect::<Vec<_>>(), [1, 2]);
    Ok(())
}

/// Each commit of the older release would make it begin again, on a log of any size.
#[tokio::test]
async fn the_search_for_timers_waits_for_the_activation() -> Test {
    let place = Place::file()?;
    play(&World::builder().rules::<bell::Rules<1>>().open(&place.location).await?, [bell::set("b")]).await?;
    let file = rusqlite::Connection::open(place.location.path().ok_or("no file")?)?;
    let edition = || file.query_row("SELECT version FROM agenda WHERE stream = ''", [], |row| row.get::<_, i64>(0));
    let before = edition()?;

    let new = World::builder().rules::<bell::Rules<2>>().hold_rules(true).open(&place.location).await?;
    assert_eq!((new.timers(9).await?.len(), edition()?), (1, before));
    new.activate_rules("bells").await?;
    assert!(new.timers(9).await?.len() == 1 && edition()? > before);
    Ok(())
}

/// The vocabularies are changed as other releases of the same versions would have written them.
#[tokio::test]
async fn a_rollback_and_a_mended_canary_start_but_a_new_schema_in_an_active_version_does_not() -> Test {
    let place = Place::file()?;
    play(&first::program().open(&place.location).await?, [start("r1")]).await?;
    play(&canary::program().open(&place.location).await?, [start("r2")]).await?;
    let file = rusqlite::Connection::open(place.location.path().ok_or("no file")?)?;
    let change = |version: u32, path: &str, value: &str| {
        let update = "UPDATE vocabularies SET vocabulary = json_set(vocabulary, ?, json(?)) WHERE version = ?";
        file.execute(update, (path, value, version)).map(|changed| assert_eq!(changed, 1))
    };
    let schema = r#"$.events."race.started""#;

    change(2, schema, "0")?;
    canary::program().open(&place.location).await?;
    change(1, r#"$.commands."race.start"[#]"#, r#""motto""#)?;
    first::program().hold_rules(true).open(&place.location).await?;
    change(1, schema, "0")?;
    let refused = first::program().hold_rules(true).open(&place.location).await;
    assert!(matches!(&refused, Err(Error::CannotHold(why)) if why.contains("within version 1")), "{refused:?}");
    Ok(())
}
