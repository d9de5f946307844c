//! The example script, its history, and the stored form of every event.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use turnlog_core::Recorded;
use turnlog_game::Rules;
use turnlog_runtime::Registry;
use turnlog_testkit::Scenario;

fn commands(name: &str) -> Vec<Value> {
    let script = std::fs::read_to_string(format!("../../examples/scripts/{name}.jsonl")).unwrap();
    let lines = script.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn events(name: &str) -> Vec<Recorded> {
    let mut world = Scenario::new::<Rules>();
    commands(name).iter().flat_map(|command| world.when_json(command).events()).collect()
}

#[test]
fn the_script_uses_every_command_and_yields_every_event() {
    let (commands, events) = (commands("game"), [events("game"), events("game-clock")].concat());
    let mut registry = Registry::default();
    registry.add_rules::<Rules>();
    let is_own = |name: &&str| !name.starts_with('_');
    let used: BTreeSet<_> = commands.iter().filter_map(|command| command["type"].as_str()).collect();
    assert_eq!(used, registry.commands().map(|command| command.name).filter(is_own).collect());
    let yielded: BTreeSet<_> = events.iter().map(Recorded::event_type).collect();
    assert_eq!(
        yielded,
        registry.kinds().flat_map(|kind| kind.event_types()).map(|(name, _)| name).filter(is_own).collect()
    );
}

#[test]
fn its_history_has_a_sentence_for_each_event() {
    let history = [
        "Game night started",
        "Ann joined the game, with Short Sword as special item",
        "Bob joined the game",
        "Ann searched and has 2 actions left",
        "Ann picked up Axe and put it in the right hand",
        "Bob picked up Crossbow and put it in the left hand",
        "Ann picked up Short Sword and put it in the backpack",
        "Ann moved Short Sword from the backpack to the body",
        "Turn 1 ended",
        "Ann attacked in melee and has 2 actions left",
        "Ann killed 19 zombies and now has 19 experience",
        "Ann reached level Yellow",
        "Ann reached level Orange",
        "Ann unlocked the skill +1 Action",
        "The game rose to level Orange",
        "Ann chose the skill +1 Free Move Action",
        "Ann moved for free and has 3 actions left",
        "Bob killed 7 zombies and now has 7 experience",
        "Bob reached level Yellow",
        "Bob unlocked the skill +1 Action",
        "Bob moved Crossbow from the left hand to the backpack",
        "Bob discarded Crossbow from the backpack",
        "Turn 2 ended",
        "Ann was dealt 1 wound and now has 1",
        "Ann was dealt 1 wound and now has 2",
        "Ann died",
        "The game dropped to level Yellow",
        "Bob was dealt 2 wounds and now has 2",
        "Bob died",
        "The game ended on turn 3 at level Yellow",
    ];
    assert_eq!(events("game").iter().map(Recorded::describe).collect::<Vec<_>>(), history);
}

/// The docs show the last event of each type, so neither they nor the stored form can change unnoticed.
#[test]
fn every_event_is_stored_as_the_docs_show_it() {
    let docs = std::fs::read_to_string("../../docs/game.md").unwrap();
    let mut seen = BTreeSet::new();
    for event in events("game").iter().rev().filter(|event| seen.insert(event.event_type())) {
        let line = format!(r#"{{"type":{},"data":{}}}"#, json!(event.event_type()), event.data());
        assert!(docs.contains(&line), "docs/game.md lacks {line}");
    }
}
