use serde_json::json;
use turnlog_duel::{
    Decision::{self, Attack, Defend, Skill},
    Duel, General,
    Side::{Attacker, Defender},
};

use crate::support::*;

const FOUGHT: &str = "duel.turn_fought";
const REQUIRED: &str = "duel.decision_required";
const REVEALED: &str = "duel.decisions_revealed";

#[test]
fn decisions_are_asked_for_after_every_third_turn_and_revealed_before_the_next() {
    let mut world = computers(80, 70);
    world.given(start(json!({"health": 1000})));
    let turns: [&[&str]; 7] = [
        &[FOUGHT],
        &[FOUGHT],
        &[FOUGHT, REQUIRED],
        &[REVEALED, FOUGHT],
        &[FOUGHT],
        &[FOUGHT, REQUIRED],
        &[REVEALED, FOUGHT],
    ];
    for types in turns {
        world.when(turn()).then_types(types);
    }
}

#[test]
fn a_tuning_can_ask_before_the_first_turn_and_after_each() {
    let mut world = players(true, false);
    let entered = "troop.duel_entered";
    let start = start(json!({"decide_first": true, "decide_every": 1}));
    world.when(start).then_types(&["duel.started", entered, entered, REQUIRED]);
    world.then_shows::<Duel>("d", json!({"state": "started", "attacker": {"waiting": true}}));
    world.when(play()).then_refused("decision_pending");
    world.given(choose(Attacker, Skill).turn(0)).when(play()).then_types(&[REVEALED, FOUGHT, REQUIRED]);
}

#[test]
fn the_default_follows_the_highest_figure_with_ties_in_order() {
    let cases = [
        ((51, 50, 50), Attack),
        ((50, 51, 50), Skill),
        ((50, 50, 51), Defend),
        ((50, 50, 50), Attack),
        ((50, 50, 49), Attack),
        ((50, 49, 50), Attack),
        ((49, 50, 50), Skill),
        ((50, 49, 51), Defend),
    ];
    for ((strength, intelligence, command), decision) in cases {
        let general = General::new("Lu Meng", strength, intelligence, command).unwrap();
        let mut world = mustered([muster("shu", general), muster("wei", xu_huang(70))]);
        let events = world.given(start(json!({"decide_first": true}))).when(turn()).events();
        let stance = &data_of(&events, REVEALED)["attacker"];
        assert_eq!((&stance["decision"], &stance["origin"]), (&json!(decision), &json!("default")));
    }
}

#[test]
fn the_winning_decision_deals_150_percent_the_beaten_80_and_equal_ones_100() {
    let wins = [(Attack, Skill), (Skill, Defend), (Defend, Attack)];
    let percent = |own, other| match (wins.contains(&(own, other)), own == other) {
        (true, _) => 150,
        (_, true) => 100,
        _ => 80,
    };
    for (attacker, defender) in Decision::ALL.into_iter().flat_map(|one| Decision::ALL.map(|other| (one, other))) {
        let mut world = at_first_decision();
        world.given(choose(Defender, defender)).given(choose(Attacker, attacker));
        world.when(turn()).then_json(json!([{"data": {
            "turn": 4,
            "attacker": {"decision": attacker, "origin": "chosen", "percent": percent(attacker, defender)},
            "defender": {"decision": defender, "origin": "chosen", "percent": percent(defender, attacker)},
        }}, {}]));
    }
}

#[test]
fn a_decision_holds_until_the_next_reveal() {
    let mut world = players(true, false);
    let tuning = json!({"decide_first": true, "critical_percent": 0, "hit_percent": 95, "health": 1000});
    world.given(start(tuning)).given(choose(Attacker, Skill)).given(play());
    // Three hits of 11 at 150%, and three of 9 at 80%.
    world.given(choose(Attacker, Defend)).then_shows::<Duel>(
        "d",
        json!({"turn": 3, "attacker": {"decision": "skill", "health": 979}, "defender": {"health": 952}}),
    );
    world.given(turn()).then_shows::<Duel>("d", json!({"attacker": {"decision": "defend"}}));
}

#[test]
fn a_turn_waits_for_each_player_and_says_for_whom() {
    let mut world = at_first_decision();
    let both = world.when(turn()).then_refused("decision_pending");
    assert_eq!(both, "duel d waits for the attacker and the defender to choose");
    world.when(choose(Defender, Defend)).then_types(&["duel.decision_sealed"]);
    assert_eq!(world.when(play()).then_refused("decision_pending"), "duel d waits for the attacker to choose");
    world.then_shows::<Duel>("d", json!({"attacker": {"waiting": true}, "defender": {"waiting": false}}));
}

#[test]
fn a_player_chooses_once_a_round_and_only_when_asked() {
    let mut world = players(true, false);
    world.given(start(json!({})));
    world.when(choose(Attacker, Skill)).then_refused("no_decision_due");
    world.given(play()).given(choose(Attacker, Skill));
    world.when(choose(Attacker, Attack)).then_refused("already_chosen");
    world.given(turn()).when(choose(Attacker, Attack)).then_refused("no_decision_due");
    world.given(play()).when(choose(Attacker, Attack)).then_accepted();
}

#[test]
fn a_choice_for_any_other_turn_is_stale() {
    let mut world = at_first_decision();
    for stale in [2, 4] {
        world.when(choose(Attacker, Skill).turn(stale)).then_refused("stale_turn");
    }
    world.when(choose(Attacker, Skill).turn(3)).then_accepted();
}

#[test]
fn a_choice_is_refused_for_the_first_reason_that_holds() {
    let mut world = players(true, false);
    world.when(choose(Defender, Skill).turn(99)).then_refused("not_found");
    world.given(start(json!({})));
    world.when(choose(Defender, Skill).turn(99)).then_refused("stale_turn");
    world.when(choose(Defender, Skill)).then_refused("not_a_player");
    world.given(play().auto(true)).when(choose(Defender, Skill).turn(99)).then_refused("duel_ended");
}

#[test]
fn auto_forces_only_the_side_that_has_not_chosen() {
    let mut world = at_first_decision();
    world.given(choose(Defender, Skill)).when(turn().auto(true)).then_json(json!([{
        "text": "Guan Yu had not chosen yet, defaulted to attack and deals 150%; Xu Huang chose skill and deals 80%",
        "data": {"attacker": {"origin": "forced", "nonce": ""}, "defender": {"origin": "chosen"}},
    }, {"type": FOUGHT}]));
}

#[test]
fn play_runs_to_the_end_between_computers_or_with_auto() {
    for (mut world, auto) in [(players(false, false), false), (players(true, true), true)] {
        world.given(start(json!({}))).given(play().auto(auto)).then_shows::<Duel>("d", json!({"state": "ended"}));
    }
}

#[test]
fn play_gives_the_events_of_as_many_single_turns() {
    let (mut at_once, mut by_turns) = (computers(80, 70), computers(80, 70));
    let all = at_once.given(start(json!({}))).when(play()).events();
    by_turns.given(start(json!({})));
    let single: Vec<_> = (0..at_once.view::<Duel>("d").turn).flat_map(|_| by_turns.when(turn()).events()).collect();
    assert!(duel_events(&all).eq(duel_events(&single)));
}
