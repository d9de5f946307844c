use serde_json::{Value, json};
use turnlog::{Caller, FaultKind, Hash, SubmitError, World};
use turnlog_tests::{Clock, Site, assert_sound};

use super::relay::{Bug, open, pass, player, relays, seat, stream};
use crate::support::{Test, code, submit};

on_both_stores!(
    a_command_is_taken_from_its_senders_only_and_the_entry_says_who,
    a_seat_is_confined_to_its_match_unless_the_rules_say_otherwise,
    each_callers_keys_are_its_own,
);

async fn two_relays(site: &Site) -> World {
    let world = site.open_with(relays(&Clock::default())).await;
    open(&world, "r", Bug::None).await;
    open(&world, "s", Bug::None).await;
    world
}

/// The stored caller, or the error's code.
async fn sent(world: &World, caller: &str, command: Value) -> Value {
    match submit(world, command).sent_by(caller.parse::<Caller>().unwrap()).await {
        Ok(accepted) => {
            let entry = world.log().after(accepted.position().previous()).first(1).await.unwrap().remove(0);
            serde_json::from_str(entry.caller().unwrap_or("null")).unwrap()
        }
        Err(error) => error.code().into(),
    }
}

async fn a_command_is_taken_from_its_senders_only_and_the_entry_says_who(site: &Site) -> Test {
    let world = two_relays(site).await;
    let expire = json!({"type": "relay.expire", "relay": "s"});
    let mut with_expect = pass("r", "Ann");
    with_expect["expect"] = json!({"relay/s": 7});
    let mut with_caller = pass("r", "Ann");
    with_caller["caller"] = json!({"player": "p1"});
    let cases = [
        ("player:p2", pass("r", "Ann"), json!("forbidden")),
        ("player:P1", pass("r", "Ann"), json!("forbidden")),
        ("seat:relay/r:Bob", pass("r", "Ann"), json!("forbidden")),
        ("seat:relay/s:Ann", pass("r", "Ann"), json!("forbidden")),
        ("seat:relay/r:Eve", pass("r", "Eve"), json!("forbidden")),
        ("staff:support:p9", pass("r", "Ann"), json!("forbidden")),
        // A stranger learns neither what exists nor a version.
        ("player:p1", pass("nowhere", "Ann"), json!("forbidden")),
        ("player:p1", json!({"type": "relay.open", "relay": "r"}), json!("forbidden")),
        ("player:p2", with_expect.clone(), json!("forbidden")),
        ("player:p1", with_expect, json!("version_conflict")),
        ("host", with_caller, json!("invalid")),
        ("player:p2", pass("r", "Bob"), json!("not_now")),
        ("player:p1", pass("r", "ANN"), json!({"stream": "relay/r", "seat": "Ann", "player": "p1"})),
        ("seat:relay/r:bob", pass("r", "Bob"), json!({"stream": "relay/r", "seat": "Bob"})),
        ("host", pass("r", "Ann"), Value::Null),
        ("staff:support:p2", pass("r", "Bob"), json!({"stream": "relay/r", "seat": "Bob", "player": "p2"})),
        ("player:p1", expire.clone(), json!("forbidden")),
        ("staff:finance:p9", expire.clone(), json!("forbidden")),
        ("staff:support:p9", expire, json!({"player": "p9", "roles": ["support"]})),
    ];
    for (caller, command, expected) in cases {
        assert_eq!(sent(&world, caller, command.clone()).await, expected, "{caller}: {command}");
    }
    let timer: Caller = serde_json::from_value(json!({"stream": "relay/r", "timer": true}))?;
    assert_eq!(code(&submit(&world, pass("r", "Ann")).sent_by(timer).await), "invalid");
    assert_sound(&world).await;
    Ok(())
}

async fn a_seat_is_confined_to_its_match_unless_the_rules_say_otherwise(site: &Site) -> Test {
    let world = two_relays(site).await;
    let cheer = |to, loudly| json!({"type": "relay.cheer", "from": "r", "to": to, "loudly": loudly});
    assert_eq!(sent(&world, "player:p2", cheer("s", false)).await, "forbidden");
    assert_eq!(sent(&world, "player:p2", cheer("r", false)).await["seat"], "Bob");
    assert_eq!(sent(&world, "player:p2", cheer("s", true)).await["seat"], "Bob");
    assert_eq!(sent(&world, "player:p3", cheer("s", true)).await, "forbidden");
    let accepted = submit(&world, cheer("s", true)).sent_by(player("fan")).await?;
    assert_eq!(accepted.events()[0].data().get(), r#"{"by":"fan"}"#);
    assert_sound(&world).await;
    Ok(())
}

async fn each_callers_keys_are_its_own(site: &Site) -> Test {
    let world = two_relays(site).await;
    let send = async |caller: Caller, name| submit(&world, pass("r", name)).key("k").sent_by(caller).await;
    let callers = [
        (player("p1").into(), "Ann"),
        (player("p2").into(), "Bob"),
        (seat("r", "Ann").into(), "Ann"),
        (Caller::host(), "Bob"),
    ];
    for expected in ["accepted", "repeat"] {
        for (caller, name) in callers.clone() {
            assert_eq!(code(&send(caller, name).await), expected);
        }
    }
    let reused = send(player("p1").into(), "Bob").await;
    assert!(matches!(&reused, Err(SubmitError::KeyReused { key, .. }) if key.as_str() == "k"), "{reused:?}");
    assert_eq!(world.situation(stream("r")).await?.version().get(), 5);
    Ok(())
}

/// `export` with its last entry edited and hashed again.
fn forged(export: &str, from: &str, to: &str) -> String {
    let mut lines: Vec<_> = export.lines().map(str::to_owned).collect();
    let last = lines.pop().unwrap();
    assert!(last.contains(from), "{last}");
    let previous: Hash = lines.last().unwrap().get(9..73).unwrap().parse().unwrap();
    let entry = last.get(83..last.len() - 1).unwrap().replacen(from, to, 1);
    lines.push(format!(r#"{{"hash":"{}","entry":{entry}}}"#, Hash::of(&[previous.as_bytes(), entry.as_bytes()])));
    lines.join("\n")
}

#[tokio::test]
async fn an_entry_whose_caller_could_not_have_sent_it_is_a_fault() -> Test {
    let site = Site::file();
    let world = two_relays(&site).await;
    submit(&world, pass("r", "Ann")).sent_by(player("p1")).await?;
    let moved = String::from_utf8(world.export(Vec::new()).await?)?;
    submit(&world, json!({"type": "relay.expire", "relay": "s"}))
        .sent_by("staff:support:p9".parse::<Caller>()?)
        .await?;
    let expired = String::from_utf8(world.export(Vec::new()).await?)?;

    let (own, staff) = (r#"{"stream":"relay/r","seat":"Ann","player":"p1"}"#, r#"{"player":"p9","roles":["support"]}"#);
    let cases = [
        (&moved, own, own, None),
        (&moved, own, r#"{"stream":"relay/r","seat":"Bob","player":"p2"}"#, Some(FaultKind::AgainstTheRules)),
        (&moved, own, r#"{"stream":"relay/r","seat":"Ann","player":"p2"}"#, Some(FaultKind::AgainstTheRules)),
        (&moved, own, r#"{"stream":"relay/r","seat":"Ann","bot":"random"}"#, Some(FaultKind::AgainstTheRules)),
        (&moved, own, r#"{"stream":"relay/r","timer":true}"#, Some(FaultKind::AgainstTheRules)),
        (&moved, own, r#"{"player":"p1"}"#, Some(FaultKind::AgainstTheRules)),
        (&moved, own, r#"{"player":"p1","seat":"Ann","stream":"relay/r"}"#, Some(FaultKind::Malformed)),
        (&moved, own, "{}", Some(FaultKind::Malformed)),
        (&expired, staff, r#"{"player":"p9"}"#, Some(FaultKind::AgainstTheRules)),
        // It is this timer's command, but a minute early.
        (&expired, staff, r#"{"stream":"relay/s","timer":true}"#, Some(FaultKind::AgainstTheRules)),
    ];
    for (export, from, to, expected) in cases {
        let report = relays(&Clock::default()).audit_export(std::io::Cursor::new(forged(export, from, to))).await?;
        assert_eq!(report.faults.first().map(|fault| fault.kind), expected, "{to}");
    }
    Ok(())
}
