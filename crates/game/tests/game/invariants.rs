//! What holds after every command of a random game.

use std::collections::BTreeSet;

use fastrand::Rng;
use serde_json::{Value, json};
use turnlog_game::{GameView, Level, SurvivorView};

use crate::play::Play;

const NAMES: [&str; 6] = ["Ann", "ANN", "Bob", "Cy", "Dee", "Eve"];
const ITEMS: [&str; 7] = ["Axe", "axe", "Torch", "Shield", "Dragon's bile", "Amulet", "Crown"];
const SKILLS: [&str; 4] = ["+1 Die (Melee)", "+1 Free Move Action", "+1 Die (Ranged)", "+1 Free Attack (Melee)"];

fn random_command(dice: &mut Rng) -> (&'static str, Value) {
    let (item, other) = (dice.choice(ITEMS), dice.choice(ITEMS).filter(|_| dice.bool()));
    let slot = dice.choice(["left_hand", "right_hand", "body"]);
    let turn = dice.bool().then(|| dice.u32(1..3));
    let (verb, mut fields) = match dice.u32(..40) {
        0 => return ("end_turn", json!({"turn": turn})),
        1..3 => ("wound", json!({"wounds": dice.u32(1..3)})),
        3..7 => ("add_survivor", json!({"special": other})),
        7..12 => ("kill_zombie", json!({"count": dice.u32(1..50)})),
        12..15 => ("choose_skill", json!({"skill": dice.choice(SKILLS)})),
        15..22 => ("act", json!({"action": dice.choice(["move", "melee", "search"]), "turn": turn})),
        22..32 => {
            ("pick_up", json!({"item": item, "discard": other, "equip": other.and(slot).filter(|_| dice.bool())}))
        }
        32..35 => ("pick_up", json!({"item": item, "slot": slot})),
        35..37 => ("equip", json!({"item": item, "slot": slot})),
        37..39 => ("unequip", json!({"slot": slot})),
        _ => ("discard", json!({"item": item})),
    };
    fields["survivor"] = json!(dice.choice(NAMES));
    (verb, fields)
}

fn carried(survivor: &SurvivorView) -> usize {
    survivor.backpack.len() + [&survivor.left_hand, &survivor.right_hand, &survivor.body].into_iter().flatten().count()
}

fn check_survivor(survivor: &SurvivorView) {
    let (level, skills) = match survivor.experience {
        0..7 => (Level::Blue, 0..=0),
        7..19 => (Level::Yellow, 1..=1),
        19..43 => (Level::Orange, 1..=2),
        43..61 => (Level::Red, 1..=3),
        61..86 => (Level::Red, 3..=4),
        86..129 => (Level::Red, 3..=5),
        _ => (Level::Red, 6..=6),
    };
    assert_eq!(survivor.level, level);
    assert!(skills.contains(&survivor.skills.len()));
    assert_eq!(!survivor.skill_choices.is_empty(), survivor.alive && survivor.skills.len() < *skills.end());
    assert_distinct(survivor.skills.iter().chain(&survivor.skill_choices));
    assert!(survivor.wounds <= 2 && survivor.alive == (survivor.wounds < 2));
    assert_eq!(survivor.actions, if level == Level::Blue { 3 } else { 4 });
    assert!(survivor.actions_left <= if survivor.alive { survivor.actions } else { 0 });
    assert!(survivor.backpack.len() <= 5);
    let mut hands = survivor.left_hand.iter().chain(&survivor.right_hand);
    assert!(hands.all(|item| ["axe", "torch"].contains(&item.lowercase())));
    assert!(survivor.body == survivor.special || survivor.body.iter().all(|item| item.as_str() == "Shield"));
}

#[track_caller]
fn assert_distinct<T: Ord>(mut values: impl Iterator<Item = T>) {
    let mut seen = BTreeSet::new();
    assert!(values.all(|value| seen.insert(value)));
}

fn check_step(before: &GameView, after: &GameView) {
    after.survivors.iter().for_each(check_survivor);
    assert_distinct(after.survivors.iter().map(|survivor| &survivor.name));
    assert_distinct(after.survivors.iter().flat_map(|survivor| &survivor.special));
    let highest = after.survivors.iter().filter(|survivor| survivor.alive).map(|survivor| survivor.level).max();
    assert_eq!(after.ended, highest.is_none() && !after.survivors.is_empty());
    assert_eq!(after.level, highest.unwrap_or(before.level));
    assert!(!before.ended || before == after);
    assert!(after.survivors.len() >= before.survivors.len());
    for (was, is) in before.survivors.iter().zip(&after.survivors) {
        assert!(was.alive || was == is);
        assert!(is.name == was.name && is.experience >= was.experience && is.wounds >= was.wounds);
        assert!(is.skills.starts_with(&was.skills));
    }
}

/// Plays one game and gives the types of its events and the codes of its refusals.
fn play_at_random(seed: u64) -> Vec<String> {
    let (mut dice, mut play, mut met, mut items) = (Rng::with_seed(seed), Play::empty(), Vec::new(), 0);
    let mut before = play.view();
    for _ in 0..250 {
        let (verb, fields) = random_command(&mut dice);
        println!("seed {seed}: {verb} {fields}");
        let outcome = play.when(verb, fields);
        if let Some(code) = outcome.refusal_code() {
            met.push(code.to_owned());
            continue;
        }
        for event in outcome.events() {
            match event.event_type() {
                "game.equipment_acquired" => items += 1,
                "game.equipment_discarded" if !json!(event.data())["from"].is_null() => items -= 1,
                _ => {}
            }
            met.push(event.event_type().to_owned());
        }
        let after = play.view();
        check_step(&before, &after);
        assert_eq!(after.survivors.iter().map(carried).sum::<usize>(), items, "an item appeared or vanished");
        before = after;
    }
    met
}

#[test]
fn the_invariants_hold_under_random_commands() {
    let met: BTreeSet<_> = (0..40).flat_map(play_at_random).collect();
    let (events, refusals): (Vec<_>, Vec<_>) = met.iter().partition(|name| name.starts_with("game."));
    assert_eq!(events.len(), 13, "the games should meet every event after the start: {events:?}");
    assert_eq!(refusals.len(), 14, "the games should meet every refusal but `game_full`: {refusals:?}");
}
