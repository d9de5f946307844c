use std::time::Duration;

use serde_json::json;
use turnlog_duel::{Choose, Decision, Play, Side, Start, Tuning, Turn};
use turnlog_standings::{Standings, WaitingDuel};
use turnlog_testkit::Scenario;

use crate::three_kingdoms;

const LIMIT: Duration = Duration::from_secs(30);

fn challenge() -> Start {
    Start::new("d", "wei", "wu").unwrap().tuning(Tuning::default().decide_first(true))
}

fn asked(players: &[&str]) -> Scenario {
    let mut world = three_kingdoms(players);
    world.given(challenge().decision_seconds(30).unwrap());
    world
}

fn waiting(world: &Scenario) -> Vec<WaitingDuel> {
    world.project::<Standings>().rows()
}

fn choice(side: Side) -> Choose {
    Choose::new("d", side, Decision::Skill).unwrap()
}

#[test]
fn a_request_lists_the_duel_with_its_players_and_deadline() {
    let world = asked(&["wu"]);
    world.project::<Standings>().then_rows::<WaitingDuel>(json!([{
        "duel": "d", "version": 2, "turn": 0, "attacker": "wei", "defender": "wu", "attacker_waiting": false,
        "defender_waiting": true, "since": world.now(), "deadline": world.now().plus(LIMIT),
    }]));
    assert_eq!(waiting(&world)[0].troop(Side::Defender).as_str(), "wu");
}

#[test]
fn a_duel_without_a_limit_is_listed_without_a_deadline() {
    assert_eq!(waiting(three_kingdoms(&["wei"]).given(challenge()))[0].deadline(), None);
}

#[test]
fn a_duel_between_computers_never_waits() {
    assert_eq!(waiting(&asked(&[])), []);
}

#[test]
fn a_first_choice_moves_the_version_but_not_the_deadline_and_the_second_ends_the_wait() {
    for side in Side::BOTH {
        let mut world = asked(&["wei", "wu"]);
        let before = waiting(&world).remove(0);
        assert_eq!(before.waiting_for(), Side::BOTH);
        let sealed = world.wait(LIMIT / 2).when(choice(side)).events().remove(0);
        let after = waiting(&world).remove(0);
        assert_eq!((after.version(), after.waiting_for()), (sealed.version(), vec![side.opponent()]));
        assert_eq!((after.since(), after.deadline()), (before.since(), before.deadline()));
        assert_eq!(waiting(world.given(choice(side.opponent()))), []);
    }
}

#[test]
fn a_lone_players_choice_ends_the_wait() {
    assert_eq!(waiting(asked(&["wei"]).given(choice(Side::Attacker))), []);
}

#[test]
fn a_duel_that_goes_on_after_its_deadline_waits_anew_at_the_next_request() {
    let mut world = asked(&["wei"]);
    assert_eq!(waiting(world.wait(LIMIT).given(Turn::new("d").unwrap())), []);
    let request = world.when(Play::new("d").unwrap()).events().pop().unwrap();
    let row = waiting(&world).remove(0);
    assert_eq!((row.turn(), row.version(), row.deadline()), (3, request.version(), Some(world.now().plus(LIMIT))));
    assert_eq!(waiting(world.given(Play::new("d").unwrap().auto(true))), []);
}
