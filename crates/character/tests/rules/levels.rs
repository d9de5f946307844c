use serde_json::json;
use turnlog_character::{Character, Create, Curve, Heal, Leave, Rules};
use turnlog_testkit::Scenario;

use crate::{at_levels, bob, hit, join, novices};

/// Ann, at level 5, is never a level gap away from Bob below level 10.
fn survive_until(world: &mut Scenario, total: u64) {
    while let missing @ 1.. = total.saturating_sub(bob(world).damage_survived) {
        world.given(hit("ann", "bob", missing.min(900).try_into().unwrap())).given(Heal::new("bob", 1500).unwrap());
    }
}

fn check_curve(curve: Curve, thresholds: [u64; 9]) {
    let mut world = Scenario::new::<Rules>();
    world.given(Create::new("ann").unwrap().level(5).unwrap()).given(Create::new("bob").unwrap().curve(curve));
    for (level, threshold) in (2..).zip(thresholds) {
        survive_until(&mut world, threshold - 1);
        assert_eq!(bob(&world).level, level - 1);
        let gained = json!({"level": level, "max_health": if level < 6 { 1000 } else { 1500 }});
        world.when(hit("ann", "bob", 1)).then_json(json!([{"type": "character.damaged"}, {"data": gained}]));
    }
    for _ in 0..30 {
        world.given(Heal::new("bob", 1500).unwrap()).when(hit("ann", "bob", 2000)).then_types(&["character.damaged"]);
    }
}

#[test]
fn the_steady_curve_gives_each_level_at_its_threshold_and_none_after_10() {
    check_curve(Curve::Steady, [1000, 3000, 5000, 7000, 9000, 11_000, 13_000, 15_000, 17_000]);
}

#[test]
fn the_rising_curve_gives_each_level_at_its_threshold_and_none_after_10() {
    check_curve(Curve::Rising, [1000, 3000, 6000, 10_000, 15_000, 21_000, 28_000, 36_000, 45_000]);
}

#[test]
fn every_third_faction_gives_a_level_up_to_10() {
    let mut world = novices();
    for count in 1..=33 {
        let gains = [3, 6, 9, 12, 15, 18, 21, 24, 27].contains(&count);
        let events = ["character.joined", "character.leveled_up"];
        world.when(join("bob", &count.to_string())).then_types(if gains { &events } else { &["character.joined"] });
    }
    world.then_shows::<Character>("bob", json!({"level": 10, "max_health": 1500, "health": 1000}));
}

#[test]
fn factions_that_were_left_still_count() {
    let mut world = novices();
    for faction in ["A", "B", "C"] {
        world.given(join("bob", faction)).given(Leave::new("bob", faction).unwrap());
    }
    world.then_shows::<Character>("bob", json!({"level": 2, "factions": [], "factions_joined": 3}));
}

#[test]
fn the_starting_level_damage_and_factions_do_not_add_up() {
    let mut world = at_levels(5, 2);
    world.given(join("bob", "A")).given(join("bob", "B")).given(join("bob", "C"));
    survive_until(&mut world, 2999);
    assert_eq!(bob(&world).level, 2);
    survive_until(&mut world, 3000);
    assert_eq!(bob(&world).level, 3);
}

#[test]
fn a_new_level_does_not_heal() {
    let mut world = at_levels(5, 5);
    survive_until(&mut world, 8500);
    world.given(hit("ann", "bob", 500));
    world.then_shows::<Character>("bob", json!({"level": 6, "health": 500, "max_health": 1500}));
}
