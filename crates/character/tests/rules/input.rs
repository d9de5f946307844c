use serde_json::json;
use turnlog_character::{Attack, Create, CreateObject, DrawHealth, Heal, Join, Rules, StrikeObject};
use turnlog_runtime::Registry;

use crate::novices;

fn registry() -> Registry {
    let mut registry = Registry::default();
    registry.add_rules::<Rules>();
    registry
}

#[test]
fn a_command_outside_its_ranges_is_invalid_and_says_why() {
    let cases = [
        (r#""character.create","character":"x","level":0"#, "field `level`: 0 is out of range"),
        (r#""character.create","character":"x","level":11"#, "from 1 to 10"),
        (r#""character.create","character":"x","curve":"flat""#, "expected one of `steady`, `rising`"),
        (r#""character.attack","attacker":"ann","target":"bob""#, "missing field `damage` or `weapon`"),
        (r#""character.attack","attacker":"ann","target":"bob","damage":1,"weapon":"x""#, "not both"),
        (r#""character.attack","attacker":"ann","target":"bob","damage":-1"#, "from 0 to 1000000000"),
        (r#""character.attack","attacker":"ann","target":"bob","dammage":1"#, "did you mean `damage`?"),
        (r#""character.heal","healer":"ann","amount":1000000001"#, "field `amount`"),
        (r#""object.create","object":"x","kind":"weapon","health":1"#, "`damage`, which a weapon needs"),
        (r#""object.create","object":"x","kind":"healing","health":1,"damage":0"#, "only a weapon"),
        (r#""object.create","object":"x","kind":"healing","health":0"#, "from 1 to 1000000000"),
    ];
    for (fields, words) in cases {
        novices().when_json(format!(r#"{{"type":{fields}}}"#)).then_invalid(words);
    }
}

#[test]
fn a_constructor_refuses_what_json_would_and_names_the_field() {
    let too_much = 1_000_000_001;
    let errors = [
        ("level", Create::new("ann").unwrap().level(11).unwrap_err()),
        ("target", Attack::with_damage("ann", " ", 1).unwrap_err()),
        ("damage", Attack::with_damage("ann", "bob", too_much).unwrap_err()),
        ("amount", Heal::new("ann", too_much).unwrap_err()),
        ("faction", Join::new("ann", "a\tb").unwrap_err()),
        ("amount", DrawHealth::new("ann", "well").unwrap().amount(too_much).unwrap_err()),
        ("damage", StrikeObject::new("ann", "well", too_much).unwrap_err()),
        ("health", CreateObject::weapon("axe", 0, 1).unwrap_err()),
    ];
    for (field, error) in errors {
        assert_eq!(error.field(), Some(field), "{error}");
    }
}

#[test]
fn the_stored_command_has_its_defaults_filled_in_and_no_nulls() {
    let cases = [
        (r#""character.create","character":"a""#, r#""character.create","character":"a","level":1,"curve":"steady""#),
        (r#""character.heal","amount":5,"healer":"a""#, r#""character.heal","healer":"a","target":"a","amount":5"#),
        (
            r#""character.attack","attacker":"a","target":"b","damage":null,"weapon":"axe""#,
            r#""character.attack","attacker":"a","target":"b","weapon":"axe""#,
        ),
        (
            r#""object.create","object":"w","kind":"Healing","health":5,"damage":null"#,
            r#""object.create","object":"w","kind":"healing","health":5"#,
        ),
    ];
    for (given, stored) in cases {
        let request = registry().request_from_json(&format!(r#"{{"type":{given}}}"#), 1).unwrap();
        assert_eq!(request.command.json, format!(r#"{{"type":{stored}}}"#));
    }
}

#[test]
fn every_commands_schema_describes_it_and_each_of_its_fields() {
    for command in registry().commands() {
        let schema = json!(command.schema.unwrap()(&mut schemars::SchemaGenerator::default()));
        assert!(schema["description"].as_str().is_some_and(|text| text.contains(command.name)), "{schema}");
        for field in command.fields.unwrap() {
            assert!(schema["properties"][field]["description"].is_string(), "{field} in {schema}");
        }
    }
}
