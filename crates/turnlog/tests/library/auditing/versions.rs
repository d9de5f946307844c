//! An entry is held to the version of the rules that it names, in a world of the first release too.

use turnlog::{Caller, FaultKind, SubmitError};

use crate::{
    forgery::{Victim, built_in, export_of, faults, play, reader, rechained},
    support::{Scratch, Test},
};

const GENERAL: &str = r#"{"name":"Red","strength":80,"intelligence":50,"command":60}"#;

/// What the commands of [`newer`] need, which version 1 can say.
fn setting() -> String {
    let muster =
        |troop| format!(r#"{{"type":"troop.muster","troop":"{troop}","force":"{troop}","general":{GENERAL}}}"#);
    [r#"{"type":"game.start","game":"old"}"#.to_owned(), muster("east"), muster("west")].concat()
}

/// Each with the field that came with version 2.
fn newer() -> [(String, &'static str); 4] {
    let duel = r#"{"type":"duel.start","duel":"new","attacker":"east","defender":"west","may_forfeit":true}"#;
    [
        (r#"{"type":"game.start","game":"new","turn_seconds":60}"#.to_owned(), "`turn_seconds`"),
        (r#"{"type":"game.add_survivor","game":"old","survivor":"Ann","owner":"p1"}"#.to_owned(), "`owner`"),
        (format!(r#"{{"type":"troop.muster","troop":"new","force":"F","general":{GENERAL},"owner":"p1"}}"#), "`owner`"),
        (duel.to_owned(), "`may_forfeit`"),
    ]
}

#[tokio::test]
async fn an_entry_of_version_1_with_a_field_of_version_2_is_a_fault() -> Test {
    for (command, field) in newer() {
        let backdated = Victim::playing(&(setting() + &command)).await?.forged("UPDATE entries SET rules = 1")?;
        let report = backdated.audit_log().await?;
        assert_eq!(faults(&report), [(FaultKind::AgainstTheRules, 4)], "{command}");
        assert!(report.faults[0].message.contains(field), "{}", report.faults[0]);
    }
    Ok(())
}

#[tokio::test]
async fn a_migrated_world_that_is_held_plays_on_and_refuses_what_is_new_until_the_activation() -> Test {
    let scratch = Scratch::new()?;
    std::fs::write(&scratch.path, include_bytes!("../../fixtures/format-1/world.db"))?;
    let world = built_in().hold_rules(true).open(&scratch.path).await?;
    play(&world, &setting()).await?;
    let choice = r#"{"type":"duel.choose","duel":"open","side":"defender","decision":"attack"}"#;
    world.submit_json(choice).sent_by("seat:duel/open:defender".parse::<Caller>()?).await?;

    let cancel = (r#"{"type":"duel.cancel","duel":"open"}"#.to_owned(), "`duel.cancel`");
    let commands = Vec::from_iter(newer().into_iter().chain([cancel]));
    for (command, name) in &commands {
        let result = world.submit_json(command).await;
        assert!(matches!(&result, Err(SubmitError::NotActive { reason, .. }) if reason.contains(name)), "{result:?}");
    }
    assert!(world.rules().await?.iter().all(|rules| rules.active == Some(1)));
    assert_eq!(world.check_rules(1).await?.differing, 0);

    for name in ["game", "duel"] {
        world.activate_rules(name).await?;
    }
    for (command, _) in &commands {
        world.submit_json(command).await?;
    }
    let report = world.audit().await?;
    assert!(report.is_clean(), "{report:#?}");
    Ok(())
}

#[tokio::test]
async fn an_entry_under_an_earlier_version_than_was_activated_is_a_fault() -> Test {
    let world = built_in().in_memory().await?;
    world.activate_rules("game").await?;
    play(&world, r#"{"type":"game.start","game":"g"}"#).await?;
    let backdated = rechained(&export_of(&world).await?.replace(r#""rules":2"#, r#""rules":1"#));
    assert_eq!(faults(&built_in().audit_export(reader(backdated)).await?), [(FaultKind::RulesFell, 2)]);
    Ok(())
}
