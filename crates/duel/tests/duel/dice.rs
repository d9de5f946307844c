//! Known answers, worked out with Python's hashlib. If one of these fails, old logs no longer replay.

use serde_json::json;
use turnlog_duel::{Decision, Duel, DuelEvent, Side, Start};

use crate::support::*;

#[test]
fn the_commitment_is_the_hash_of_the_seeds_lower_case_digits() {
    let mut world = computers(80, 70);
    world.given_json(
        json!({"type": "duel.start", "duel": "d", "attacker": "shu", "defender": "wei", "seed": SEED.to_uppercase()}),
    );
    let commitment = "8414cd6b08e92be7f34132d9f8fabaa0cf0f072bab807b434e7ff02efc918a1e";
    world.given(play()).then_shows::<Duel>("d", json!({"commitment": commitment, "seed": SEED}));
}

#[test]
fn a_known_seed_gives_known_turns() {
    // The rolls 0 to 4 are 4 57 78 81 12, then 61 25 62 20 45, then 73 5 32 72 45.
    computers(80, 70).given(start(json!({"max_turns": 3}))).when(play()).then_json(json!([
        {"text": "Turn 1: Guan Yu hit Xu Huang for 11 (89 left), then Xu Huang missed Guan Yu"},
        {"text": "Turn 2: Xu Huang hit Guan Yu for 9 (91 left), then Guan Yu hit Xu Huang for 11 (78 left)"},
        {"text": "Turn 3: Xu Huang hit Guan Yu for 9 (82 left), then Guan Yu hit Xu Huang for 11 (67 left)"},
        {"text": "Guan Yu of SHU and Xu Huang of WEI parted in a draw after turn 3"}, {}, {},
    ]));
}

#[test]
fn both_nonces_enter_the_rolls_with_the_attackers_first() {
    // The rolls of turn 4 are 21 50 10 75 97 with `abc` alone, and 62 29 65 89 56 with `abc` and `xyz`.
    let cases = [
        ("", "Turn 4: Guan Yu critically hit Xu Huang for 32 (35 left), then Xu Huang hit Guan Yu for 7 (75 left)"),
        ("xyz", "Turn 4: Xu Huang missed Guan Yu, then Guan Yu hit Xu Huang for 16 (51 left)"),
    ];
    for (nonce, text) in cases {
        let mut world = at_first_decision();
        world.given(choose(Side::Attacker, Decision::Skill).nonce("abc").unwrap());
        world.given(choose(Side::Defender, Decision::Defend).nonce(nonce).unwrap());
        world.when(turn()).then_json(json!([{}, {"text": text}]));
    }
}

#[test]
fn a_nonce_covers_every_turn_of_its_round_and_no_later_one() {
    let mut world = players(false, true);
    world.given(start(json!({"decide_first": true, "decide_every": 20, "max_turns": 40, "health": 100_000})));
    world.given(choose(Side::Defender, Decision::Skill).nonce("xyz").unwrap());
    let events = world.when(play().auto(true)).events();
    let attacker_first = duel_events(&events).filter_map(|event| match event {
        DuelEvent::TurnFought { first, .. } => Some(*first == Side::Attacker),
        _ => None,
    });
    let rolled = |turn| roll_of(&format!("{SEED}::{}:{turn}:0", if turn <= 20 { "xyz" } else { "" })) < 50;
    assert_eq!(attacker_first.collect::<Vec<_>>(), (1..=40).map(rolled).collect::<Vec<_>>());
}

#[test]
fn the_ending_is_rolled_with_the_last_turn_and_the_nonces_in_force() {
    let tuning = json!({"decide_first": true, "decide_every": 50, "capture_percent": 50, "eliminate_percent": 50});
    for nonce in (0..20).map(|number| number.to_string()) {
        let mut world = players(true, false);
        world.given(start(tuning.clone())).given(choose(Side::Attacker, Decision::Skill).nonce(&nonce).unwrap());
        let duel = world.given(play()).view::<Duel>("d");
        let rolled = [5, 6].map(|number| roll_of(&format!("{SEED}:{nonce}::{}:{number}", duel.turn)) < 50);
        assert_eq!([duel.captured, duel.eliminated], rolled, "nonce {nonce}");
    }
}

#[test]
fn a_duel_without_a_given_seed_takes_its_entrys_and_says_so() {
    let source = |start: Start| {
        let started = data_of(&computers(80, 70).seeded(seed(7)).when(start).events(), "duel.started");
        json!([started["seed_source"], started["seed"]])
    };
    assert_eq!(source(Start::new("d", "shu", "wei").unwrap()), json!(["system", seed(7)]));
    assert_eq!(source(start(json!({}))), json!(["given", SEED]));
}
