//! Forgers who redo the hashes, and logs that this program cannot wholly read.

use turnlog::{
    AuditReport, Error,
    FaultKind::{AgainstTheRules, Malformed, NotReplayed, WrongHash},
    World,
    character::{self, Character},
    game::Game,
};

use crate::{
    forgery::{SCRIPT, Victim, built_in, export_of, faults, play, reader},
    support::Test,
};

fn replayed(report: &AuditReport) -> Option<(u64, u64)> {
    report.checks.replay.map(|replay| (replay.checked, replay.unchecked))
}

#[tokio::test]
async fn a_forged_event_is_shown_beside_the_one_that_the_rules_give() -> Test {
    let victim = Victim::new().await?;
    let forged = victim.forged(r#"UPDATE events SET data = replace(data, ':900,', ':1,') WHERE position = 7"#)?;
    let report = forged.audit_log().await?;
    assert_eq!(faults(&report), [(AgainstTheRules, 7)]);

    let fault = serde_json::to_value(&report.faults[0])?;
    assert_eq!(fault["command"]["type"], "character.attack");
    assert_eq!(
        (&fault["stored"][0]["data"]["health"], &fault["expected"][0]["data"]["health"]),
        (&1.into(), &900.into())
    );
    let text = format!("{:#}", report.faults[0]);
    let starts = ["replay, position 7: ", "  command   {", "  stored    {", "  expected  {"];
    assert!(
        text.lines().count() == 4 && text.lines().zip(starts).all(|(line, start)| line.starts_with(start)),
        "{text}"
    );
    Ok(())
}

#[tokio::test]
async fn each_kind_of_forgery_is_named() -> Test {
    let victim = Victim::new().await?;
    let cases = [
        ("UPDATE entries SET command = replace(command, ':3', ':5') WHERE position = 3", 3, "other events"),
        ("UPDATE entries SET command = replace(command, 'ann', 'bob') WHERE position = 8", 8, "refuse"),
        ("UPDATE entries SET command = replace(command, ':50', ':-5') WHERE position = 8", 8, "cannot be read"),
        ("UPDATE entries SET seed = hex(zeroblob(32)) WHERE position = 8", 8, "uses no seed"),
        ("DELETE FROM events WHERE position = 8", 8, "other events"),
        (r#"UPDATE events SET data = '{"bonus":9,' || substr(data, 2) WHERE position = 8"#, 8, "other events"),
        (r#"UPDATE events SET data = replace(data, '"ann', '" ann') WHERE position = 8"#, 8, "other events"),
    ];
    for (sql, position, cause) in cases {
        let report = victim.forged(sql)?.audit_log().await?;
        assert_eq!(faults(&report), [(AgainstTheRules, position)], "{sql}");
        assert!(report.faults[0].message.contains(cause), "{sql}: {}", report.faults[0]);
    }
    Ok(())
}

#[tokio::test]
async fn an_event_from_before_a_field_got_its_default_still_replays() -> Test {
    let victim = Victim::new().await?;
    let older = victim.forged(r#"UPDATE events SET data = replace(data, '"special":null,', '')"#)?;
    let report = older.audit_log().await?;
    assert!(report.is_clean() && report.head != victim.head, "{report:?}");
    Ok(())
}

#[tokio::test]
async fn one_forgery_does_not_bury_the_report_nor_hide_another() -> Test {
    let attacks = r#"{"type":"character.attack","attacker":"ann","target":"bob","damage":1}"#.repeat(30);
    let victim = Victim::playing(&format!(r#"{SCRIPT}{attacks}{{"type":"game.start","game":"last"}}"#)).await?;
    let forged = victim.forged(
        r#"UPDATE events SET data = replace(data, ':900,', ':999,') WHERE position = 7;
           UPDATE events SET data = replace(data, 'blue', 'red') WHERE position = 40"#,
    )?;
    let report = forged.audit_log().await?;
    assert_eq!(faults(&report), [(AgainstTheRules, 7), (AgainstTheRules, 40)]);
    // The next attack starts from the forged health. The ones after it follow from that attack's own event.
    assert_eq!(replayed(&report), Some((39, 1)));
    Ok(())
}

#[tokio::test]
async fn entries_of_rules_that_the_program_lacks_are_counted_and_not_called_clean() -> Test {
    let export = export_of(&Victim::new().await?.read_only().await?).await?;
    let builder = World::builder().rules::<character::Rules>();
    let report = builder.audit_export(reader(export.clone())).await?;
    assert_eq!((report.is_clean(), replayed(&report)), (false, Some((4, 5))));
    assert_eq!(faults(&report), [(NotReplayed, 1)]);
    assert!(report.faults[0].message.contains("`game.*`"), "{}", report.faults[0]);

    let chain_alone = builder.audit_export(reader(export)).skip_replay().await?;
    assert_eq!((chain_alone.is_clean(), replayed(&chain_alone), chain_alone.checks.chain.checked), (true, None, 9));
    Ok(())
}

#[tokio::test]
async fn a_newer_rules_version_is_not_replayed() -> Test {
    let newer = Victim::new().await?.forged("UPDATE entries SET rules = 2 WHERE position IN (7, 8)")?;
    let report = newer.audit_log().await?;
    assert_eq!((faults(&report), replayed(&report)), (vec![(NotReplayed, 7)], Some((7, 2))));
    Ok(())
}

#[tokio::test]
async fn an_unknown_or_damaged_event_spoils_only_its_own_stream() -> Test {
    let victim = Victim::new().await?.edited("DELETE FROM snapshots")?;
    let cases: [(_, &[_]); 4] = [
        (victim.forged("UPDATE events SET type = 'game.zombies_tamed' WHERE position = 3")?, &[(NotReplayed, 3)]),
        (victim.forged("UPDATE events SET schema = 2 WHERE position = 3")?, &[(NotReplayed, 3)]),
        (victim.edited("UPDATE events SET data = '{}' WHERE position = 3")?, &[(WrongHash, 3), (AgainstTheRules, 3)]),
        (
            victim.edited("UPDATE events SET data = substr(data, 1, 9) WHERE position = 3")?,
            &[(WrongHash, 3), (Malformed, 3), (AgainstTheRules, 3)],
        ),
    ];
    for (changed, expected) in cases {
        let world = changed.open().await?;
        let unreadable = world.state::<Game>("g").await;
        assert!(matches!(&unreadable, Err(Error::Unreadable(event)) if event.position().get() == 3), "{unreadable:?}");
        play(&world, r#"{"type":"character.attack","attacker":"bob","target":"ann","damage":1}"#).await?;
        assert_eq!(world.state::<Character>("ann").await?.version().get(), 2);

        let report = world.audit().skip_derived().await?;
        assert_eq!((faults(&report).as_slice(), report.checks.chain.checked), (expected, 10));
        assert!(!world.audit().await?.is_clean());

        let export = export_of(&world).await?;
        assert_eq!(export.lines().count(), 10);
        let of_export = built_in().audit_export(reader(export)).await?;
        assert!(!of_export.is_clean() && faults(&of_export)[0].1 == 3, "{of_export:?}");
    }
    Ok(())
}
