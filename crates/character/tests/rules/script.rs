//! The example script, and the page that documents what it yields.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use turnlog_character::{Character, Object, Rules};
use turnlog_core::Recorded;
use turnlog_runtime::Registry;
use turnlog_testkit::Scenario;

const SCRIPT: &str = include_str!("../../../../examples/scripts/character.jsonl");
const PAGE: &str = include_str!("../../../../docs/character.md");

fn play() -> (Scenario, Vec<Recorded>) {
    let mut world = Scenario::new::<Rules>();
    let commands = SCRIPT.lines().filter(|line| line.starts_with('{'));
    let events = commands.flat_map(|command| world.when_json(command).events()).collect();
    (world, events)
}

#[test]
fn the_script_uses_every_command_and_yields_every_event() {
    let mut registry = Registry::default();
    registry.add_rules::<Rules>();
    for command in registry.commands() {
        assert!(SCRIPT.contains(&format!(r#""type":"{}""#, command.name)), "{}", command.name);
    }
    let (_, events) = play();
    let known: BTreeSet<_> = registry.kinds().flat_map(|kind| kind.event_types()).map(|(name, _)| name).collect();
    assert_eq!(events.iter().map(Recorded::event_type).collect::<BTreeSet<_>>(), known);
}

#[test]
fn the_page_lists_exactly_the_fields_of_every_event() {
    let (_, events) = play();
    let table = PAGE.split_once("## Events").unwrap().1;
    for name in events.iter().map(Recorded::event_type) {
        let data = events.iter().filter(|event| event.event_type() == name).map(|event| json!(event.data()));
        let fields: BTreeSet<String> =
            data.flat_map(|data| data.as_object().unwrap().clone()).map(|(key, _)| key).collect();
        let row = table.lines().find_map(|row| row.strip_prefix(&format!("| `{name}` |"))).unwrap();
        let listed = row.split('`').skip(1).step_by(2).filter(|word| *word != "null").map(str::to_owned);
        assert_eq!(listed.collect::<BTreeSet<_>>(), fields, "{name}");
    }
}

#[test]
fn the_page_shows_the_states_that_the_script_ends_in() {
    let (world, _) = play();
    let shown: Vec<Value> = PAGE.lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
    assert_eq!(shown, [json!(world.view::<Character>("ann")), json!(world.view::<Object>("well"))]);
}

#[test]
fn each_event_tells_its_part_of_the_story() {
    let story: Vec<_> = play().1.iter().skip(2).map(Recorded::describe).collect();
    let expected = [
        "troll was created at level 6 with 1000 health",
        "axe was created as a weapon with 2 health that deals 400 damage",
        "well was created as a healing object with 500 health",
        "ann joined Reds",
        "bob joined reds",
        "troll hit ann for 600 damage (400 before the level gap), leaving 400 health",
        "bob healed ann by 300, to 700 health",
        "ann drew 300 health from well, and now has 1000",
        "well gave ann 300 health, and has 200 left",
        "ann hit troll with axe for 200 damage (400 before the level gap), leaving 800 health",
        "ann attacked with axe, wearing it down to 1 health",
        "troll struck well for 200 damage, leaving 0 health",
        "well was destroyed by troll",
        "troll hit ann for 600 damage (400 before the level gap), leaving 400 health",
        "ann reached level 2",
        "ann hit troll with axe for 400 damage, leaving 400 health",
        "ann attacked with axe, wearing it down to 0 health",
        "axe was destroyed by ann",
        "bob left reds",
        "ann hit troll for 400 damage, leaving 0 health",
        "troll was killed by ann",
    ];
    assert_eq!(story, expected);
}
