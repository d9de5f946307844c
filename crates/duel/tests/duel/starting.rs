//! Mustering, appointing, and who may duel.

use serde_json::json;
use turnlog_duel::{Appoint, Duel, General, Muster, Start, Troop};
use turnlog_testkit::Scenario;

use crate::support::*;

fn challenge(attacker: &str, defender: &str) -> Start {
    Start::new("x", attacker, defender).unwrap()
}

fn appoint(troop: &str) -> Appoint {
    Appoint::new(troop, General::new("Zhang Liao", 90, 75, 92).unwrap()).unwrap()
}

/// `wei` has lost to `shu`, and `wu` stands by.
fn after_defeat(capture_percent: u32, eliminate_percent: u32) -> Scenario {
    let mut world = computers(80, 70);
    let tuning = json!({"capture_percent": capture_percent, "eliminate_percent": eliminate_percent});
    world.given(knockout(tuning, |_| true)).given(play()).given(muster("wu", guan_yu(50)));
    world
}

#[test]
fn a_new_troop_has_morale_50_and_no_player() {
    computers(95, 70).then_shows::<Troop>(
        "shu",
        json!({"troop": "shu", "force": "SHU", "morale": 50, "player": false, "duel": null, "captives": [],
            "general": {"name": "Guan Yu", "strength": 95, "intelligence": 1, "command": 1}, "eliminated": false}),
    );
}

#[test]
fn a_troop_musters_once_and_its_id_is_case_sensitive() {
    let mut world = computers(80, 70);
    world.when(muster("shu", guan_yu(1))).then_refused("already_exists");
    world.when(muster("Shu", guan_yu(1))).then_types(&["troop.mustered"]);
}

#[test]
fn only_a_troop_without_a_general_gets_a_new_one() {
    let mut world = after_defeat(100, 0);
    world.when(appoint("jin")).then_refused("not_found");
    world.when(appoint("shu")).then_refused("has_general");
    world.when(appoint("wei")).then_types(&["troop.general_appointed"]);
    world.then_shows::<Troop>("wei", json!({"general": {"name": "Zhang Liao"}}));
    world.when(challenge("wei", "shu")).then_accepted();
}

#[test]
fn an_eliminated_troop_gets_no_general_whether_or_not_it_has_one() {
    for capture_percent in [0, 100] {
        after_defeat(capture_percent, 100).when(appoint("wei")).then_refused("troop_eliminated");
    }
}

#[test]
fn a_start_enters_both_troops() {
    let mut world = computers(80, 70);
    world.when(start(json!({"health": 250}))).then_json(json!([
        {"type": "duel.started", "text": "Guan Yu of SHU challenged Xu Huang of WEI to a duel"},
        {"type": "troop.duel_entered", "data": {"troop": "shu", "side": "attacker", "opponent": "wei"}},
        {"type": "troop.duel_entered", "data": {"troop": "wei", "side": "defender", "opponent": "shu"}},
    ]));
    world.then_shows::<Troop>("wei", json!({"duel": "d"})).then_shows::<Duel>(
        "d",
        json!({"state": "started", "turn": 0, "result": null, "seed": null, "deadline": null,
            "attacker": {"troop": "shu", "general": "Guan Yu", "health": 250, "max_health": 250, "player": false,
                "decision": null, "waiting": false}}),
    );
    world.given(turn()).then_shows::<Duel>("d", json!({"state": "in_progress", "turn": 1}));
}

#[test]
fn a_start_records_the_whole_tuning() {
    let events = computers(80, 70).when(start(json!({}))).events();
    let defaults = json!({"health": 100, "base_damage": 10, "hit_percent": 80, "critical_percent": 10, "max_turns": 50,
        "decide_every": 3, "counter_percent": 150, "countered_percent": 80, "capture_percent": 30,
        "eliminate_percent": 20, "morale_swing": 20, "decide_first": false});
    assert_eq!(data_of(&events, "duel.started")["tuning"], defaults);
}

#[test]
fn a_taken_id_is_refused_before_a_missing_troop() {
    let mut world = after_defeat(0, 0);
    world.when(Start::new("d", "jin", "wu").unwrap()).then_refused("already_exists");
    world.when(challenge("jin", "wu")).then_refused("not_found");
    world.when(challenge("wu", "jin")).then_refused("not_found");
}

#[test]
fn troops_of_one_force_are_no_enemies_however_it_is_spelled() {
    let mut world = after_defeat(100, 100);
    world.given(Muster::new("wei2", " wei ", guan_yu(1)).unwrap());
    world.when(challenge("wei", "wei2")).then_refused("not_enemies");
    world.when(challenge("shu", "shu")).then_refused("not_enemies");
}

#[test]
fn each_refusal_is_checked_for_both_troops_before_the_next() {
    for (eliminate_percent, code) in [(100, "troop_eliminated"), (0, "no_general")] {
        let mut world = after_defeat(100, eliminate_percent);
        world.given(Start::new("busy", "shu", "wu").unwrap());
        for (attacker, defender) in [("shu", "wei"), ("wei", "shu")] {
            assert!(world.when(challenge(attacker, defender)).then_refused(code).contains("troop wei"));
        }
    }
}

#[test]
fn an_eliminated_defender_is_named_before_an_attacker_without_a_general() {
    let mut world = after_defeat(100, 0);
    let fatal = json!({"type": "duel.start", "duel": "e", "attacker": "shu", "defender": "wu",
        "seed": seed_where(|roll| roll(0) < 50 && roll(1) < 30), "tuning": {"health": 1, "eliminate_percent": 100}});
    world.given_json(fatal).given_json(json!({"type": "duel.play", "duel": "e"}));
    world.when(challenge("wei", "wu")).then_refused("troop_eliminated");
}

#[test]
fn a_troop_is_in_one_duel_at_most_while_others_duel_beside_it() {
    let mut world = computers(80, 70);
    world.given(start(json!({}))).given(muster("wu", guan_yu(1))).given(muster("jin", guan_yu(1)));
    world.when(challenge("wu", "wei")).then_refused("already_dueling");
    world.when(challenge("shu", "wu")).then_refused("already_dueling");
    world.when(challenge("wu", "jin")).then_accepted();
}
