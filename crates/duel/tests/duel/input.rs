//! Ranges, and input as people write it.

use serde_json::{Value, json};
use turnlog_duel::{Choose, Decision, Duel, General, Side, Start, Tuning};

use crate::support::*;

/// Puts values on both sides of both ends at the JSON pointer `path` of `command`.
fn assert_range(command: &Value, path: &str, min: i64, max: i64) {
    for (value, valid) in [(min - 1, false), (min, true), (max, true), (max + 1, false)] {
        let mut command = command.clone();
        *command.pointer_mut(path).unwrap() = value.into();
        let mut world = computers(80, 70);
        let outcome = world.when_json(command);
        match valid {
            true => assert!(outcome.is_accepted(), "{path} = {value}"),
            false => outcome.then_invalid(&path.trim_start_matches('/').replace('/', ".")),
        }
    }
}

#[test]
fn a_troops_numbers_have_their_ranges() {
    let command = json!({"type": "troop.muster", "troop": "wu", "force": "Wu", "general": guan_yu(1), "morale": 0});
    assert_range(&command, "/morale", 0, 100);
    for figure in ["strength", "intelligence", "command"] {
        assert_range(&command, &format!("/general/{figure}"), 1, 120);
    }
}

#[test]
fn a_duels_numbers_have_their_ranges() {
    let command = json!({"type": "duel.start", "duel": "d", "attacker": "shu", "defender": "wei",
        "tuning": Tuning::default(), "decision_seconds": 1});
    assert_range(&command, "/decision_seconds", 1, 2_592_000);
    for (name, min, max) in [
        ("health", 1, 100_000),
        ("base_damage", 1, 10_000),
        ("hit_percent", 30, 95),
        ("critical_percent", 0, 30),
        ("max_turns", 1, 500),
        ("decide_every", 1, 500),
        ("counter_percent", 0, 1000),
        ("countered_percent", 0, 1000),
        ("capture_percent", 0, 100),
        ("eliminate_percent", 0, 100),
        ("morale_swing", 0, 100),
    ] {
        assert_range(&command, &format!("/tuning/{name}"), min, max);
    }
}

#[test]
fn a_nonce_holds_up_to_64_plain_characters() {
    let choice = |nonce: &str| {
        let (side, decision) = (Side::Attacker, Decision::Skill);
        json!({"type": "duel.choose", "duel": "d", "side": side, "decision": decision, "nonce": nonce})
    };
    for good in ["", "Az09_-", &"n".repeat(64)] {
        at_first_decision().when_json(choice(good)).then_accepted();
    }
    for bad in ["a:b", " a", "é", &"n".repeat(65)] {
        at_first_decision().when_json(choice(bad)).then_invalid("a nonce holds up to 64");
    }
}

#[test]
fn a_choice_is_read_as_people_write_it_but_needs_its_decision() {
    let mut world = at_first_decision();
    let blank = r#"{"type":"duel.choose","duel":"d","side":"attacker","decision":null}"#;
    world.when_json(blank).then_invalid("missing field `decision`");
    world.given_json(r#"{"Type":"DUEL.choose","duel":"d","SIDE":"Attacker","decision":"SKILL","nonce":42,"turn":"3"}"#);
    let revealed = data_of(&world.when(turn().auto(true)).events(), "duel.decisions_revealed");
    assert_eq!(revealed["attacker"]["nonce"], "42");
    world.then_shows::<Duel>("d", json!({"attacker": {"decision": "skill"}}));
}

#[test]
fn a_misspelled_tuning_is_invalid() {
    let start = json!({"type": "duel.start", "duel": "d", "attacker": "a", "defender": "b", "tuning": {"helth": 5}});
    computers(80, 70).when_json(start).then_invalid("did you mean `health`");
}

#[test]
fn constructors_name_the_bad_argument() {
    let errors = [
        ("intelligence", General::new("Lu Bu", 120, 0, 1).unwrap_err()),
        ("morale", muster("shu", guan_yu(1)).morale(101).unwrap_err()),
        ("defender", Start::new("d", "shu", " ").unwrap_err()),
        ("decision_seconds", start(json!({})).decision_seconds(0).unwrap_err()),
        ("max_turns", Tuning::default().max_turns(501).unwrap_err()),
    ];
    for (field, error) in errors {
        assert_eq!(error.field(), Some(field));
    }
}

#[test]
fn sides_and_decisions_are_read_from_text() {
    assert_eq!((" Defender".parse(), "SKILL".parse()), (Ok(Side::Defender), Ok(Decision::Skill)));
    assert_eq!("flee".parse::<Decision>().unwrap_err().to_string(), "expected one of `attack`, `defend`, `skill`");
}

#[test]
fn the_schema_of_a_choice_marks_its_secrets() {
    let schema = json!(schemars::schema_for!(Choose));
    assert_eq!(schema["required"], json!(["duel", "side", "decision"]));
    assert_eq!(schema["properties"]["decision"]["x-secret"], true);
    assert_eq!(schema["properties"]["nonce"]["pattern"], "^[A-Za-z0-9_-]{0,64}$");
}
