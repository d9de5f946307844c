//! The example script and the manual stay true.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use turnlog_core::Recorded;
use turnlog_duel::{Duel, Rules, Troop};
use turnlog_runtime::Registry;
use turnlog_testkit::Scenario;

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn run_script() -> (Scenario, Vec<Value>, Vec<Recorded>) {
    let script = read("examples/scripts/duel.jsonl") + &read("examples/scripts/duel-owners.jsonl");
    let lines = script.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    let commands: Vec<Value> = lines.map(|line| serde_json::from_str(line).unwrap()).collect();
    let mut world = Scenario::new::<Rules>();
    let events = commands.iter().flat_map(|command| world.when_json(command).events()).collect();
    (world, commands, events)
}

#[test]
fn the_script_is_accepted_and_has_every_command_and_event() {
    let (_, commands, events) = run_script();
    let mut registry = Registry::default();
    registry.add_rules::<Rules>();
    let is_own = |name: &&str| !name.starts_with('_');
    let used: BTreeSet<_> = commands.iter().map(|command| command["type"].as_str().unwrap()).collect();
    assert_eq!(used, registry.commands().map(|command| command.name).filter(is_own).collect());
    let yielded: BTreeSet<_> = events.iter().map(Recorded::event_type).collect();
    assert_eq!(
        yielded,
        registry.kinds().flat_map(|kind| kind.event_types()).map(|(name, _)| name).filter(is_own).collect()
    );
}

#[test]
fn the_script_goes_as_its_comments_say() {
    let (world, ..) = run_script();
    world
        .then_shows::<Troop>("shu1", json!({"captives": ["Xu Huang"]}))
        .then_shows::<Duel>("yiyang", json!({"result": "draw"}))
        .then_shows::<Troop>("wei1", json!({"eliminated": true}));
}

#[test]
fn the_manual_names_every_field_of_every_event() {
    let (manual, (.., events)) = (read("docs/duel.md"), run_script());
    for event in events {
        let row = manual.lines().find(|line| line.starts_with(&format!("| `{}` |", event.event_type()))).unwrap();
        let data: Value = serde_json::from_str(event.data().get()).unwrap();
        for field in data.as_object().unwrap().keys() {
            assert!(row.contains(&format!("`{field}`")), "{field} is missing from {row}");
        }
    }
}
