use std::time::Duration;

use serde_json::{Value, json};
use turnlog_core::Timestamp;
use turnlog_duel::{Decision::Skill, Duel, Side};
use turnlog_testkit::Scenario;

use crate::support::*;

const MINUTE: Duration = Duration::from_secs(60);

fn origins(world: &mut Scenario, auto: bool) -> Value {
    let revealed = data_of(&world.when(play().auto(auto)).events(), "duel.decisions_revealed");
    json!([revealed["attacker"]["origin"], revealed["defender"]["origin"]])
}

#[test]
fn the_duel_goes_on_at_the_deadline_and_not_a_microsecond_before() {
    let mut world = at_first_decision();
    let tick = Duration::from_micros(1);
    world.wait(MINUTE - tick).when(turn()).then_refused("decision_pending");
    assert_eq!(origins(world.wait(tick), false), json!(["timed_out", "timed_out"]));
    world.then_shows::<Duel>("d", json!({"attacker": {"decision": "attack"}, "defender": {"decision": "defend"}}));
}

#[test]
fn the_history_tells_the_deadline_to_the_second_and_who_let_it_pass() {
    let mut world = players(true, false);
    let later = "2100-01-05T10:00:00.999999Z".parse::<Timestamp>().unwrap().since(world.now());
    let timed = start(json!({"decide_first": true})).decision_seconds(60).unwrap();
    let asked = "Decisions are due before turn 1; the attacker must choose by 2100-01-05T10:01:00Z";
    world.wait(later).when(timed).then_json(json!([{}, {}, {}, {"text": asked}]));
    let told =
        "Guan Yu ran out of time, defaulted to attack and deals 80%; Xu Huang defaulted to defend and deals 150%";
    world.wait(MINUTE).when(turn()).then_json(json!([{"text": told}, {}]));
}

#[test]
fn each_round_has_a_deadline_of_its_own() {
    let mut world = at_first_decision();
    world.wait(MINUTE * 10).given(play());
    world.then_shows::<Duel>("d", json!({"turn": 6, "deadline": world.now().plus(MINUTE)}));
    world.when(play()).then_refused("decision_pending");
}

#[test]
fn a_late_choice_counts_until_the_turn_is_fought() {
    let mut world = at_first_decision();
    world.wait(MINUTE * 2).given(choose(Side::Attacker, Skill).turn(3));
    assert_eq!(origins(&mut world, false), json!(["chosen", "timed_out"]));
    world.when(choose(Side::Defender, Skill).turn(3)).then_refused("stale_turn");
}

#[test]
fn a_passed_deadline_is_named_rather_than_auto() {
    assert_eq!(origins(at_first_decision().wait(MINUTE), true), json!(["timed_out", "timed_out"]));
}

#[test]
fn without_decision_seconds_a_duel_waits_for_good() {
    let mut world = players(true, false);
    world.given(start(json!({}))).given(play()).wait(MINUTE * 1_000_000);
    world.when(turn()).then_refused("decision_pending");
}

#[test]
fn a_deadline_shows_only_while_a_player_is_waited_for() {
    let mut world = at_first_decision();
    world.given(choose(Side::Attacker, Skill));
    assert_eq!(world.view::<Duel>("d").deadline, Some(world.now().plus(MINUTE)));
    assert_eq!(world.given(choose(Side::Defender, Skill)).view::<Duel>("d").deadline, None);

    let timed = start(json!({"decide_first": true})).decision_seconds(60).unwrap();
    let required = data_of(&computers(80, 70).when(timed).events(), "duel.decision_required");
    assert_eq!((&required["waiting_for"], &required["deadline"]), (&json!([]), &Value::Null));
}
