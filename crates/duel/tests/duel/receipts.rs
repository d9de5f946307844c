use std::time::Duration;

use serde_json::{Value, json};
use turnlog_core::{Recorded, Viewer::Public};
use turnlog_duel::{Decision, Discrepancy, General, NoReceipt, Play, Receipt, Side, Start};

use crate::support::*;

/// The public events of a duel with a chosen, a timed-out and forced decisions.
fn public_events() -> Vec<Recorded> {
    let mut world = players(true, true);
    let mut events = world.when(start(json!({"health": 150})).decision_seconds(5).unwrap()).events_seen_by(&Public);
    events.extend(world.when(play()).events_seen_by(&Public));
    events.extend(world.when(choose(Side::Attacker, Decision::Skill).nonce("abc").unwrap()).events_seen_by(&Public));
    events.extend(world.wait(Duration::from_secs(5)).when(play().auto(true)).events_seen_by(&Public));
    events
}

fn document() -> Value {
    json!(Receipt::from_recorded(&public_events()).unwrap())
}

fn verify(document: Value) -> Result<(), Discrepancy> {
    serde_json::from_value::<Receipt>(document).unwrap().verify()
}

fn tampered(path: &str, value: Value) -> Discrepancy {
    let mut document = document();
    *document.pointer_mut(path).unwrap() = value;
    verify(document).unwrap_err()
}

#[test]
fn an_honest_receipt_verifies_after_a_trip_through_json() {
    let document = document();
    let origin = |turn: usize, side: &str| document["turns"][turn - 1]["decisions"][side]["origin"].clone();
    assert_eq!(
        [origin(4, "attacker"), origin(4, "defender"), origin(7, "attacker")],
        ["chosen", "timed_out", "forced"]
    );
    assert_eq!(verify(document), Ok(()));
}

#[test]
fn honest_receipts_verify_under_many_seeds_and_tunings() {
    for number in 0..60 {
        let tuning = json!({"decide_first": number % 2 == 0, "decide_every": 1 + number % 5, "max_turns": 1 + number});
        let mut world = players(number % 3 == 0, number % 4 == 0);
        let mut events = world.when(start(tuning).seed(seed(number))).events();
        events.extend(world.when(play().auto(true)).events());
        assert_eq!(Receipt::from_events(duel_events(&events)).unwrap().verify(), Ok(()), "seed {number}");
    }
}

#[test]
fn another_seed_breaks_the_commitment() {
    assert!(matches!(tampered("/seed", json!(seed(1))), Discrepancy::Commitment { .. }));
}

#[test]
fn a_changed_blow_is_quoted_beside_the_right_one() {
    assert_eq!(
        tampered("/turns/1/blows/1/damage", json!(30)).to_string(),
        "turn 2 differs: the receipt says \"as the attacker, Guan Yu hit Xu Huang for 30 (128 left)\", \
         but the rules give \"as the attacker, Guan Yu hit Xu Huang for 11 (128 left)\""
    );
}

#[test]
fn the_first_turn_that_differs_is_named() {
    for (path, value, turn) in [
        ("/attacker/general/strength", json!(120), 1),
        ("/tuning/health", json!(151), 1),
        ("/turns/0/blows/1/outcome", json!("hit"), 1),
        ("/turns/0/blows/1/target_health", json!(1), 1),
        ("/turns/1/first", json!("attacker"), 2),
        ("/turns/1/blows", json!([]), 2),
        ("/turns/2/turn", json!(9), 3),
        ("/tuning/decide_every", json!(2), 3),
        ("/turns/3/decisions", json!(null), 4),
        ("/turns/3/decisions/attacker/decision", json!("attack"), 4),
        ("/turns/3/decisions/attacker/nonce", json!("abd"), 4),
        ("/turns/3/decisions/attacker/percent", json!(151), 4),
        ("/turns/3/decisions/defender/decision", json!("skill"), 4),
        ("/turns/3/decisions/defender/nonce", json!("xyz"), 4),
        ("/attacker/player", json!(false), 4),
        ("/decision_seconds", json!(null), 4),
        ("/turns/6/decisions/defender/origin", json!("default"), 7),
    ] {
        assert_eq!(tampered(path, value).turn(), Some(turn), "{path}");
    }
}

/// The receipt of a duel that one critical blow ends, and that blow's path.
fn critical_knockout(attacker: &str, defender: &str) -> (Value, &'static str) {
    let general = |name| General::new(name, 50, 1, 1).unwrap();
    let mut world = mustered([muster("shu", general(attacker)), muster("wei", general(defender))]);
    let mut events = world.when(knockout(json!({}), |roll| roll(2) < 10)).events();
    events.extend(world.when(play()).events());
    let document = json!(Receipt::from_recorded(&events).unwrap());
    assert_eq!(document["turns"][0]["blows"][0]["outcome"], "critical");
    assert_eq!(verify(document.clone()), Ok(()));
    (document, "/turns/0/blows/0")
}

#[test]
fn other_values_that_read_the_same_are_found() {
    for (defender, changes, quoted) in [
        ("Bob", json!({"striker": "Ann critically", "outcome": "hit"}), r#""outcome":"hit""#),
        ("Bob critically hit Eve", json!({"striker": "Ann critically hit Bob", "target": "Eve"}), r#""target":"Eve""#),
        ("Bob", json!({"striker": "ANN"}), "ANN critically hit"),
    ] {
        let (mut document, blow) = critical_knockout("Ann", defender);
        for (field, value) in changes.as_object().unwrap() {
            document.pointer_mut(blow).unwrap()[field] = value.clone();
        }
        let discrepancy = verify(document).expect_err(quoted);
        assert_eq!(discrepancy.turn(), Some(1));
        assert!(discrepancy.to_string().contains(quoted), "{discrepancy}");
    }
}

#[test]
fn a_missing_or_extra_turn_is_named() {
    let turns = document()["turns"].as_array().unwrap().clone();
    let last = u32::try_from(turns.len()).unwrap();
    assert_eq!(tampered("/turns", json!(turns[..turns.len() - 1])).turn(), Some(last));
    assert_eq!(tampered("/turns", json!([&turns[..], &turns[..1]].concat())).turn(), Some(last + 1));
    assert_eq!(tampered("/turns", json!([])).turn(), Some(1));
}

#[test]
fn a_changed_ending_is_found() {
    let ending = &document()["ending"];
    let flipped = |name| json!(ending[name] == false);
    for (name, value) in
        [("result", json!("draw")), ("captured", flipped("captured")), ("eliminated", flipped("eliminated"))]
    {
        assert!(matches!(tampered(&format!("/ending/{name}"), value), Discrepancy::Ending { .. }), "{name}");
    }
}

#[test]
fn a_document_with_unknown_claims_or_format_is_no_receipt() {
    for (name, value) in [("prize", json!(1000)), ("format", json!(2))] {
        let mut document = document();
        document[name] = value;
        assert!(serde_json::from_value::<Receipt>(document).is_err(), "{name}");
    }
}

#[test]
fn only_a_whole_duel_has_a_receipt() {
    let events = public_events();
    assert!(matches!(Receipt::from_recorded(&events[..6]), Err(NoReceipt::NotEnded { .. })));
    assert_eq!(Receipt::from_recorded(&events[1..]), Err(NoReceipt::NotStarted));
}

#[test]
fn another_duels_events_are_passed_over() {
    let mut world = computers(50, 50);
    let mut others = world.when(Start::new("other", "wei", "shu").unwrap()).events();
    others.extend(world.when(Play::new("other").unwrap()).events());
    assert_eq!(json!(Receipt::from_recorded(public_events().iter().chain(&others)).unwrap()), document());
}
