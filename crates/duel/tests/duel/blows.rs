//! Each chance is tried with a roll just below it and a roll equal to it.

use serde_json::{Value, json};
use turnlog_core::Seed;
use turnlog_duel::{Decision, Duel, Side};

use crate::support::*;

/// Each side, with the numbers of its rolls to hit and for a critical.
const ROLLS: [(&str, u8, u8); 2] = [("attacker", 1, 2), ("defender", 3, 4)];

/// The first blow of `side`, whose strength is `lead` above the other's.
fn blow(side: &str, lead: i32, tuning: &Value, seed: Seed) -> Value {
    let (own, other) = (1 + lead.max(0).unsigned_abs(), 1 + lead.min(0).unsigned_abs());
    let mut world = if side == "attacker" { computers(own, other) } else { computers(other, own) };
    let events = world.given(start(tuning.clone()).seed(seed)).when(turn()).events();
    let fought = data_of(&events, "duel.turn_fought");
    fought["blows"].as_array().unwrap().iter().find(|blow| blow["side"] == side).unwrap().clone()
}

fn plain_hit() -> Seed {
    seed_where(|roll| roll(1) < 30 && roll(2) >= 30)
}

fn critical_hit() -> Seed {
    seed_where(|roll| roll(1) < 30 && roll(2) == 0)
}

#[test]
fn the_attacker_strikes_first_on_a_roll_below_50() {
    for (rolled, first, second) in [(49, "attacker", "defender"), (50, "defender", "attacker")] {
        let mut world = computers(80, 70);
        world.given(start(json!({})).seed(seed_where(|roll| roll(0) == rolled)));
        world.when(turn()).then_json(json!([{"data": {"first": first, "blows": [{"side": first}, {"side": second}]}}]));
    }
}

#[test]
fn every_5_strength_move_the_hit_chance_by_1_within_30_to_95() {
    let cases = [(80, 0, 80), (80, 4, 80), (80, 5, 81), (80, -4, 80), (80, -5, 79), (80, 74, 94), (80, 75, 95)];
    let limits = [(80, 80, 95), (32, -5, 31), (32, -10, 30), (32, -15, 30)];
    for (hit_percent, lead, chance) in cases.into_iter().chain(limits) {
        for (side, hit, _) in ROLLS {
            let tuning = json!({"hit_percent": hit_percent});
            let misses =
                |rolled| blow(side, lead, &tuning, seed_where(|roll| roll(hit) == rolled))["outcome"] == "miss";
            assert_eq!((misses(chance - 1), misses(chance)), (false, true), "{side}, {hit_percent}%, lead {lead}");
        }
    }
}

#[test]
fn every_10_strength_move_the_critical_chance_by_1_within_0_to_30() {
    let cases = [(10, 0, 10), (10, 9, 10), (10, 10, 11), (10, -9, 10), (10, -10, 9), (29, 10, 30), (29, 20, 30)];
    let limits = [(2, -10, 1), (2, -20, 0), (2, -30, 0)];
    for (critical_percent, lead, chance) in cases.into_iter().chain(limits) {
        for (side, hit, critical) in ROLLS {
            let tuning = json!({"critical_percent": critical_percent});
            let seed = |rolled| seed_where(|roll| roll(hit) < 30 && roll(critical) == rolled);
            let outcome = |rolled| blow(side, lead, &tuning, seed(rolled))["outcome"].clone();
            assert_eq!(outcome(chance), "hit", "{side}, {critical_percent}%, lead {lead}");
            assert!(chance == 0 || outcome(chance - 1) == "critical", "{side}, {critical_percent}%, lead {lead}");
        }
    }
}

#[test]
fn a_miss_does_nothing_whatever_the_critical_roll() {
    let missed = blow("attacker", 0, &json!({}), seed_where(|roll| roll(1) >= 80 && roll(2) == 0));
    assert_eq!((&missed["outcome"], &missed["damage"]), (&json!("miss"), &json!(0)));
    assert_eq!(missed["target_health"], 100);
}

#[test]
fn every_10_strength_move_the_damage_by_1_down_to_1() {
    for (lead, damage) in [(0, 10), (9, 10), (10, 11), (-9, 10), (-10, 9), (119, 21), (-89, 2), (-90, 1), (-119, 1)] {
        let blow = blow("attacker", lead, &json!({}), plain_hit());
        assert_eq!((&blow["damage"], &blow["target_health"]), (&json!(damage), &json!(100 - damage)), "lead {lead}");
    }
}

#[test]
fn a_critical_hit_doubles_the_damage() {
    assert_eq!(blow("attacker", 10, &json!({"base_damage": 20}), critical_hit())["damage"], 42);
}

#[test]
fn the_percentage_is_rounded_down_before_a_critical_hit_doubles_it() {
    // The lead makes 11, and the defender's default beats the attacker's.
    for (percent, plain, critical) in [(80, 8, 16), (150, 16, 32), (9, 0, 0), (10, 1, 2)] {
        let tuning = json!({"decide_first": true, "countered_percent": percent});
        assert_eq!(blow("attacker", 10, &tuning, plain_hit())["damage"], plain);
        assert_eq!(blow("attacker", 10, &tuning, critical_hit())["damage"], critical);
    }
}

#[test]
fn the_least_damage_of_1_comes_before_the_percentage() {
    for (percent, damage) in [(99, 0), (300, 3)] {
        // Of strength 1, the attacker defaults to `attack`, which the defender's `defend` beats.
        let tuning = json!({"decide_first": true, "base_damage": 1, "countered_percent": percent});
        assert_eq!(blow("attacker", -100, &tuning, plain_hit())["damage"], damage);
    }
}

#[test]
fn the_largest_blow_is_told_in_full_and_health_stops_at_0() {
    let mut world = mustered([muster("shu", guan_yu(120)).player(true), muster("wei", xu_huang(1))]);
    let tuning = json!({"decide_first": true, "base_damage": 10_000, "counter_percent": 1000, "health": 100_000});
    world.given(knockout(tuning, |roll| roll(2) == 0)).given(choose(Side::Attacker, Decision::Skill));
    let fought = data_of(&world.when(turn()).events(), "duel.turn_fought");
    assert_eq!(fought["blows"][0]["damage"], 200_220);
    world.then_shows::<Duel>("d", json!({"defender": {"health": 0}}));
}

#[test]
fn a_general_replies_with_1_health_left_but_not_with_0() {
    for (health, blows) in [(12, 2), (11, 1)] {
        let mut world = computers(80, 70);
        let events = world.given(knockout(json!({"health": health}), |roll| roll(2) >= 30)).when(turn()).events();
        assert_eq!(data_of(&events, "duel.turn_fought")["blows"].as_array().unwrap().len(), blows);
    }
}
