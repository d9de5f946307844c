use std::time::Duration;

use liars_dice::{
    elo,
    room::Room,
    tables::{Rating, Ratings},
};
use serde_json::{Value, json};
use turnlog::{Caller, Query};

use crate::support::{account, action, bidding, player};

fn order(verb: &str) -> Value {
    json!({ "type": format!("room.{verb}"), "room": "r1" })
}

fn staff(role: &str) -> Caller {
    Caller::staff(player("s1"), [role.parse().unwrap()])
}

#[test]
fn the_winner_is_paid_once_and_everybody_is_rated_by_rank() {
    let mut scenario = bidding(3, 3, 5);
    scenario.when_json(order("settle")).then_refused("no_winner");
    scenario.given_json(action("forfeit", "red")).given_json(action("forfeit", "green"));
    scenario.keep_time(Duration::from_secs(3600));
    scenario.when_json(order("settle")).then_refused("over");
    scenario.when_json(order("void")).then_refused("over");

    assert_eq!(["p1", "p2", "p3"].map(|id| account(&scenario, id)), [(950, 1184), (1100, 1216), (950, 1200)]);
    let outcome = scenario.situation::<Room>("r1", "red").outcome().cloned();
    assert_eq!(json!(outcome), json!({ "ranks": { "blue": 1, "green": 2, "red": 3 } }));
    let best = scenario.project::<Ratings>().query(Query::<Rating>::all().descending("rating").limit(1));
    assert_eq!(json!(best), json!([{ "player": "p2", "name": "Player 2", "rating": 1216 }]));
}

#[test]
fn the_house_pays_a_bots_fee_and_keeps_what_it_wins() {
    for (quitter, left_with) in [("red", (950, 1184)), ("blue", (1050, 1216))] {
        let mut scenario = bidding(1, 2, 5);
        scenario.given_json(action("forfeit", quitter)).keep_time(Duration::ZERO);
        assert_eq!(account(&scenario, "p1"), left_with);
    }
}

#[test]
fn only_support_voids_a_match_which_pays_each_fee_back_once() {
    let mut scenario = bidding(2, 3, 5);
    scenario.sent_by(player("p1")).when_json(order("void")).then_refused("forbidden");
    scenario.sent_by(staff("marketing")).when_json(order("void")).then_refused("forbidden");
    let seated_support = Caller::staff(player("p1"), ["support".parse().unwrap()]);
    scenario.sent_by(seated_support).when_json(order("void")).then_refused("own_match");
    let events = ["room.dice", "room.cancelled", "player.refunded", "player.refunded"];
    scenario.sent_by(staff("support")).when_json(order("void")).then_types(&events);
    scenario.sent_by(staff("support")).when_json(order("void")).then_refused("over");

    scenario.when_json(order("time_out")).then_refused("dice");
    scenario.keep_time(Duration::from_secs(3600));
    assert_eq!([account(&scenario, "p1"), account(&scenario, "p2")], [(1000, 1200); 2]);
}

#[test]
fn whole_numbers_stay_within_a_point_of_elos_formula() {
    for lead in -1000..=1000 {
        let exact = 32.0 * (1.0 - 1.0 / (1.0 + 10_f64.powf(f64::from(-lead) / 400.0)));
        let [gain, loss] = elo::changes(&[1200 + lead, 1200])[..] else { panic!("two changes were expected") };
        assert!((f64::from(gain) - exact).abs() < 1.0, "{gain} for a lead of {lead}, and not {exact}");
        assert_eq!(gain, -loss);
    }
}
