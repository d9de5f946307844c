use serde_json::json;
use turnlog_duel::{Cancel, Forfeit, Play, Side, Start, Tuning};
use turnlog_standings::{Standing, Standings, WaitingDuel};

use crate::three_kingdoms;

#[test]
fn a_troop_stands_at_zero_from_its_muster_and_during_its_first_duel() {
    let mut world = three_kingdoms(&[]);
    world.given(Start::new("d", "shu", "wu").unwrap()).project::<Standings>().then_rows::<Standing>(json!([
        {"troop": "shu", "wins": 0, "losses": 0, "draws": 0, "captures": 0, "eliminated": false},
        {"troop": "wei"},
        {"troop": "wu", "force": "Wú", "force_key": "wú", "wins": 0, "losses": 0},
    ]));
}

#[test]
fn wins_losses_draws_and_captures_add_up_on_either_side() {
    let mut world = three_kingdoms(&[]);
    let spoils = |percent| Tuning::default().capture_percent(percent).unwrap().eliminate_percent(percent).unwrap();
    let duels = [
        ("shu", "wei", spoils(0)),
        ("wu", "shu", spoils(0)),
        ("wei", "wu", spoils(100).max_turns(1).unwrap()),
        ("wei", "shu", spoils(100)),
    ];
    for (number, (attacker, defender, tuning)) in duels.into_iter().enumerate() {
        let duel = number.to_string();
        world.given(Start::new(&duel, attacker, defender).unwrap().tuning(tuning)).given(Play::new(duel).unwrap());
    }
    let rows = world.project::<Standings>().rows::<Standing>();
    let records: Vec<_> = (rows.iter())
        .map(|row| (row.troop().as_str(), [row.wins(), row.losses(), row.draws(), row.captures()], row.is_eliminated()))
        .collect();
    assert_eq!(records, [("shu", [3, 0, 0, 1], false), ("wei", [0, 2, 1, 0], true), ("wu", [0, 1, 1, 0], false)]);
}

#[test]
fn a_forfeit_counts_a_cancellation_does_not_and_neither_is_left_waiting() {
    let mut world = three_kingdoms(&["shu"]);
    let start = |duel| Start::new(duel, "shu", "wei").unwrap().tuning(Tuning::default().decide_first(true));
    world.given(start("one")).given(Forfeit::new("one", Side::Attacker).unwrap());
    world.given(start("two")).given(Cancel::new("two").unwrap());
    world.project::<Standings>().then_rows::<WaitingDuel>(json!([])).then_rows::<Standing>(json!([
        {"troop": "shu", "wins": 0, "losses": 1, "draws": 0},
        {"troop": "wei", "wins": 1, "losses": 0, "draws": 0},
        {"troop": "wu"},
    ]));
}
