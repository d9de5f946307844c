use serde_json::json;
use turnlog_duel::{Duel, Troop};
use turnlog_testkit::Scenario;

use crate::support::*;

fn with_morale(shu: u32, wei: u32) -> Scenario {
    mustered([muster("shu", guan_yu(80)).morale(shu).unwrap(), muster("wei", xu_huang(70)).morale(wei).unwrap()])
}

fn morale(world: &Scenario) -> (u32, u32) {
    (world.view::<Troop>("shu").morale, world.view::<Troop>("wei").morale)
}

#[test]
fn an_ending_tells_everything_in_order() {
    let mut world = computers(80, 70);
    world.given(knockout(json!({"capture_percent": 100, "eliminate_percent": 100}), |roll| roll(2) >= 30));
    world.when(turn()).then_json(json!([
        {"type": "duel.turn_fought", "text": "Turn 1: Guan Yu hit Xu Huang for 11 (0 left)"},
        {"type": "duel.ended"},
        {"type": "troop.duel_left", "text": "Troop shu won duel d; its morale went from 50 to 70"},
        {"type": "troop.duel_left", "text": "Troop wei lost duel d; its morale went from 50 to 30"},
        {"type": "troop.general_captured", "stream": "troop/wei",
            "text": "Xu Huang of troop wei was captured by troop shu"},
        {"type": "troop.captive_taken", "stream": "troop/shu", "text": "Troop shu took Xu Huang of troop wei captive"},
        {"type": "troop.eliminated", "stream": "troop/wei", "text": "Troop wei was eliminated by troop shu"},
    ]));
    world
        .then_shows::<Duel>("d", json!({"state": "ended", "result": "attacker_won", "captured": true}))
        .then_shows::<Troop>("shu", json!({"duel": null, "captives": ["Xu Huang"], "eliminated": false}))
        .then_shows::<Troop>("wei", json!({"duel": null, "general": null, "eliminated": true}));
}

#[test]
fn the_duels_own_history_tells_what_befell_the_loser() {
    let fates = [
        (0, 0, ""),
        (100, 0, "; Xu Huang was captured"),
        (0, 100, "; troop wei was eliminated"),
        (100, 100, "; Xu Huang was captured and troop wei was eliminated"),
    ];
    for (capture, elimination, fate) in fates {
        let start = knockout(json!({"capture_percent": capture, "eliminate_percent": elimination}), |_| true);
        let events = computers(80, 70).given(start).when(turn()).events();
        assert_eq!(events[1].describe(), format!("Guan Yu of SHU defeated Xu Huang of WEI in turn 1{fate}"));
    }
}

#[test]
fn the_defender_can_win_and_the_attacker_still_leaves_first() {
    let mut world = computers(80, 70);
    let tuning = json!({"health": 1, "capture_percent": 100, "eliminate_percent": 0});
    world.given(start(tuning).seed(seed_where(|roll| roll(0) >= 50 && roll(3) < 30)));
    world.when(turn()).then_json(json!([
        {},
        {"data": {"result": "defender_won"}},
        {"data": {"troop": "shu", "result": "lost", "morale": 30}},
        {"data": {"troop": "wei", "result": "won", "morale": 70}},
        {"stream": "troop/shu", "data": {"general": "Guan Yu", "captor": "wei"}},
        {"stream": "troop/wei", "data": {"general": "Guan Yu", "from": "shu"}},
    ]));
}

#[test]
fn capture_and_elimination_have_their_own_rolls_and_chances() {
    let fate = |suits: fn(u32, u32) -> bool| {
        let start = knockout(json!({}), |roll| suits(roll(5), roll(6)));
        let loser = computers(80, 70).given(start).given(turn()).view::<Troop>("wei");
        (loser.general.is_none(), loser.eliminated)
    };
    assert_eq!(fate(|capture, elimination| capture == 29 && elimination >= 30), (true, false));
    assert_eq!(fate(|capture, elimination| capture == 30 && elimination < 20), (false, true));
    assert_eq!(fate(|capture, elimination| capture < 20 && elimination == 19), (true, true));
    assert_eq!(fate(|capture, elimination| capture >= 30 && elimination == 20), (false, false));
}

#[test]
fn the_last_turn_brings_a_draw_with_no_request_capture_or_elimination() {
    let mut world = computers(80, 70);
    world.given(start(json!({"max_turns": 3, "capture_percent": 100, "eliminate_percent": 100})));
    world.given(turn()).given(turn()).then_shows::<Duel>("d", json!({"state": "in_progress"}));
    world.when(turn()).then_types(&["duel.turn_fought", "duel.ended", "troop.duel_left", "troop.duel_left"]);
    world.then_shows::<Duel>("d", json!({"result": "draw", "captured": false, "eliminated": false}));
}

#[test]
fn a_fall_in_the_last_turn_is_a_win() {
    let mut world = computers(80, 70);
    world.given(knockout(json!({"max_turns": 1}), |_| true)).given(turn());
    world.then_shows::<Duel>("d", json!({"result": "attacker_won"}));
}

#[test]
fn the_longest_duel_is_played_in_one_command() {
    let mut world = players(true, true);
    world.given(start(json!({"max_turns": 500, "health": 100_000, "decide_every": 1}))).given(play().auto(true));
    world.then_shows::<Duel>("d", json!({"result": "draw", "turn": 500}));
}

#[test]
fn a_win_swings_morale_within_0_to_100() {
    let cases = [(20, (79, 21), (99, 1)), (20, (80, 20), (100, 0)), (20, (81, 19), (100, 0)), (0, (7, 7), (7, 7))];
    for (swing, (shu, wei), after) in cases {
        let mut world = with_morale(shu, wei);
        world.given(knockout(json!({"morale_swing": swing}), |_| true)).given(turn());
        assert_eq!(morale(&world), after);
    }
}

#[test]
fn a_draw_gives_both_5_morale_up_to_100_whatever_the_swing() {
    for ((shu, wei), after) in [((0, 94), (5, 99)), ((95, 96), (100, 100))] {
        let mut world = with_morale(shu, wei);
        world.given(start(json!({"max_turns": 1, "morale_swing": 40}))).given(turn());
        assert_eq!(morale(&world), after);
    }
}

#[test]
fn an_ended_duel_fights_no_more() {
    let mut world = computers(80, 70);
    world.when(turn()).then_refused("not_found");
    world.given(start(json!({}))).given(play());
    world.when(turn()).then_refused("duel_ended");
    world.when(play().auto(true)).then_refused("duel_ended");
}
