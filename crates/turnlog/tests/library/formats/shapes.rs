//! The stored shape of every command and event, under its version.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
};

use schemars::{JsonSchema, SchemaGenerator, generate::SchemaSettings};
use serde_json::Value;
use turnlog::{Aggregate, character, duel, game};
use turnlog_runtime::{Bots, Registry};

use super::folder;
use crate::{forgery::Outcome, support::Test};

fn generator() -> SchemaGenerator {
    SchemaSettings::default().for_serialize().with(|settings| settings.inline_subschemas = true).into_generator()
}

/// What a JSON Schema allows, without its prose and its defaults, and in an order of its own.
fn shape(schema: &Value) -> String {
    let list = |name: &str| schema.get(name).and_then(Value::as_array).into_iter().flatten();
    let mut options: Vec<_> = list("oneOf").chain(list("anyOf")).map(shape).collect();
    options.extend(list("enum").chain(schema.get("const")).map(Value::to_string));
    let mut shared = String::new();
    if options.is_empty() {
        let types = list("type").chain(schema.get("type")).filter_map(Value::as_str);
        options.extend(types.map(|name| shape_as(name, schema)));
    } else if schema.get("properties").is_some() {
        shared = shape_as("object", schema) + " with ";
    }
    options.sort();
    let shape = shared + &options.join("|");
    if schema.get("x-secret").is_some() { format!("secret({shape})") } else { shape }
}

fn shape_as(json_type: &str, schema: &Value) -> String {
    let bound = |name: &str| schema.get(name).map_or(String::new(), Value::to_string);
    let is_required =
        |name: &str| schema.get("required").and_then(Value::as_array).is_some_and(|all| all.contains(&name.into()));
    match (json_type, schema.get("format").and_then(Value::as_str)) {
        ("object", _) => {
            let fields = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
            let field = |(name, field): (&String, _)| {
                format!("{name}{}: {}", if is_required(name) { "" } else { "?" }, shape(field))
            };
            let mut fields: Vec<_> = fields.map(field).collect();
            fields.sort();
            format!("{{{}}}", fields.join(", "))
        }
        ("array", _) => format!("[{}]", schema.get("items").map(shape).unwrap_or_default()),
        ("integer", _) if schema.get("maximum").is_some() => format!("{}..={}", bound("minimum"), bound("maximum")),
        ("integer" | "string", Some(format)) => format.to_owned(),
        _ => json_type.to_owned(),
    }
}

fn events<A: Aggregate<Event: JsonSchema>>() -> Vec<(String, String)> {
    let schema = generator().into_root_schema_for::<A::Event>().to_value();
    let variants = schema.get("oneOf").and_then(Value::as_array).into_iter().flatten();
    let tagged = variants.filter_map(|variant| variant.get("properties")?.as_object()).flatten();
    tagged.map(|(variant, data)| (format!("{}.{variant}", A::KIND), shape(data))).collect()
}

/// By a label such as `event game.started 1`.
fn todays() -> Outcome<BTreeMap<String, String>> {
    let mut registry = Registry::default();
    registry.add_rules::<game::Rules>();
    registry.add_rules::<character::Rules>();
    registry.add_rules::<duel::Rules>();
    let mut shapes = BTreeMap::new();
    for command in registry.commands() {
        let schema = command.schema.ok_or(command.name)?(&mut generator()).to_value();
        shapes.insert(format!("command {} {}", command.name, command.rules_version), shape(&schema));
    }
    let characters = [events::<character::Character>(), events::<character::Object>()];
    let others = [events::<Bots>(), events::<game::Game>(), events::<duel::Troop>(), events::<duel::Duel>()];
    let mut events: BTreeMap<_, _> = characters.into_iter().chain(others).flatten().collect();
    for (name, schema) in registry.kinds().flat_map(|kind| kind.event_types()) {
        shapes.insert(format!("event {name} {schema}"), events.remove(name).ok_or(format!("no shape for {name}"))?);
    }
    Ok(shapes)
}

/// Every value in a shape, by the path of fields that leads to it, such as `attacker: owner?: string`.
fn leaves(shape: &str) -> BTreeSet<String> {
    let (mut leaves, mut path) = (BTreeSet::new(), Vec::new());
    for piece in shape.split_inclusive(['{', '}', ',']) {
        let text = piece.trim_matches(['{', '}', ',', ' ']);
        if !text.is_empty() {
            leaves.insert(format!("{}{text}", path.concat()));
        }
        if piece.ends_with('{') {
            path.push(text);
        } else if piece.ends_with('}') {
            path.pop();
        }
    }
    leaves
}

/// A field that is left out when it is not used leaves every stored event as it was.
fn has_only_gained_optional_fields(old: &str, new: &str) -> bool {
    let (old, new) = (leaves(old), leaves(new));
    let is_in_new_optional_field = |leaf: &String| {
        let mut optional_fields = leaf.match_indices("?:").filter_map(|(end, _)| leaf.get(..=end));
        optional_fields.any(|field| old.iter().all(|known| !known.starts_with(field)))
    };
    old.is_subset(&new) && new.difference(&old).all(is_in_new_optional_field)
}

#[test]
fn only_a_new_optional_field_needs_no_new_schema() {
    let old = "{a: {b: string}, c?: {d: uint32}}";
    assert!(has_only_gained_optional_fields(old, "{a: {b: string, e?: string}, c?: {d: uint32}, f?: {g: string}}"));
    for changed in [
        "{a: {b: string, e: string}, c?: {d: uint32}}",
        "{a: {b: string}, c?: {d: uint32, e: string}}",
        "{a: {b?: string}, c?: {d: uint32}}",
        "{a: {b: string}, c?: {d: uint64}}",
        "{a: {b: string}}",
    ] {
        assert!(!has_only_gained_optional_fields(old, changed), "{changed}");
    }
}

#[test]
fn no_stored_shape_changes_without_a_new_version() -> Test {
    let recorded = fs::read_to_string(folder().join("shapes.txt"))?;
    let recorded: Vec<_> = recorded.lines().filter_map(|line| line.split_once(" = ")).collect();
    let mut new_lines = String::new();
    for (label, shape) in todays()? {
        for (_, old) in recorded.iter().filter(|(known, _)| *known == label) {
            assert!(
                shape == *old || (label.starts_with("event") && has_only_gained_optional_fields(old, &shape)),
                "`{label}` has changed: raise its version, and upcast the old shape\n{old}\n{shape}"
            );
        }
        if !recorded.contains(&(&label, &shape)) {
            new_lines += &format!("{label} = {shape}\n");
        }
    }
    assert!(new_lines.is_empty(), "add these lines to tests/fixtures/shapes.txt:\n{new_lines}");
    Ok(())
}
