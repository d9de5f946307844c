//! Every test has the troops `shu` and `wei`, who meet in the duel `d`.

use serde_json::{Value, json};
use turnlog_core::{Hash, Recorded, Seed};
use turnlog_duel::{Choose, Decision, Duel, DuelEvent, General, Muster, Play, Rules, Side, Start, Turn};
use turnlog_testkit::Scenario;

pub(crate) const SEED: &str = "5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e5e";

/// Attacks by default.
pub(crate) fn guan_yu(strength: u32) -> General {
    General::new("Guan Yu", strength, 1, 1).unwrap()
}

/// Defends by default, unless the strength is 120.
pub(crate) fn xu_huang(strength: u32) -> General {
    General::new("Xu Huang", strength, 1, 120).unwrap()
}

pub(crate) fn muster(troop: &str, general: General) -> Muster {
    Muster::new(troop, troop.to_uppercase(), general).unwrap()
}

pub(crate) fn mustered(troops: impl IntoIterator<Item = Muster>) -> Scenario {
    let mut world = Scenario::new::<Rules>();
    for troop in troops {
        world.given(troop);
    }
    world
}

pub(crate) fn computers(attacker: u32, defender: u32) -> Scenario {
    mustered([muster("shu", guan_yu(attacker)), muster("wei", xu_huang(defender))])
}

pub(crate) fn players(attacker: bool, defender: bool) -> Scenario {
    mustered([muster("shu", guan_yu(80)).player(attacker), muster("wei", xu_huang(70)).player(defender)])
}

pub(crate) fn start(tuning: Value) -> Start {
    let tuning = serde_json::from_value(tuning).unwrap();
    Start::new("d", "shu", "wei").unwrap().seed(SEED.parse().unwrap()).tuning(tuning)
}

/// Two players who have a minute to choose for turn 4.
pub(crate) fn at_first_decision() -> Scenario {
    let mut world = players(true, true);
    world.given(start(json!({})).decision_seconds(60).unwrap()).given(play());
    world
}

pub(crate) fn choose(side: Side, decision: Decision) -> Choose {
    Choose::new("d", side, decision).unwrap()
}

pub(crate) fn turn() -> Turn {
    Turn::new("d").unwrap()
}

pub(crate) fn play() -> Play {
    Play::new("d").unwrap()
}

pub(crate) fn duel_events(events: &[Recorded]) -> impl Iterator<Item = &DuelEvent> {
    events.iter().filter_map(Recorded::of::<Duel>)
}

/// The `data` of the first event of this type.
pub(crate) fn data_of(events: &[Recorded], event_type: &str) -> Value {
    let event = events.iter().find(|event| event.event_type() == event_type).unwrap();
    serde_json::from_str(event.data().get()).unwrap()
}

pub(crate) fn seed(number: u32) -> Seed {
    Seed::from(*Hash::of(&[&number.to_be_bytes()]).as_bytes())
}

/// The roll that `text` gives, worked out as the manual says and not with the rules' code.
pub(crate) fn roll_of(text: &str) -> u32 {
    let hash = Hash::of(&[text.as_bytes()]).to_string();
    u32::try_from(u64::from_str_radix(hash.get(..16).unwrap(), 16).unwrap() % 100).unwrap()
}

/// A seed whose rolls in turn 1, without nonces, suit the test.
pub(crate) fn seed_where(suits: impl Fn(&dyn Fn(u8) -> u32) -> bool) -> Seed {
    let roll = |seed: &Seed, number: u8| roll_of(&format!("{}:::1:{number}", seed.to_hex()));
    (0..1_000_000).map(seed).find(|seed| suits(&|number| roll(seed, number))).unwrap()
}

/// Has the attacker fell the defender with the duel's first blow, unless `tuning` gives more health.
pub(crate) fn knockout(mut tuning: Value, suits: impl Fn(&dyn Fn(u8) -> u32) -> bool) -> Start {
    tuning.as_object_mut().unwrap().entry("health").or_insert(1.into());
    start(tuning).seed(seed_where(|roll| roll(0) < 50 && roll(1) < 30 && suits(roll)))
}
