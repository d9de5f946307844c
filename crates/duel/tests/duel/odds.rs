use turnlog_duel::{Decision, Matchup, Odds, Side, Strategy, Tuning};

use crate::support::*;

/// Equal generals, of whom the attacker attacks by default and the defender defends.
fn equals() -> Matchup {
    Matchup::new(guan_yu(80), xu_huang(80))
}

fn with(attacker: Strategy, defender: Strategy) -> Odds {
    equals().strategy(Side::Attacker, attacker).strategy(Side::Defender, defender).fight(400).unwrap()
}

#[test]
fn the_same_matchup_gives_the_same_odds_and_another_seed_others() {
    let fight = |seed| equals().strategy(Side::Attacker, Strategy::Random).seed(seed).fight(50).unwrap();
    assert_eq!(fight(1), fight(1));
    assert_ne!(fight(1), fight(2));
}

#[test]
fn the_intervals_hold_the_odds_of_sudden_death() {
    let odds = equals().tuning(Tuning::default().health(1).unwrap().max_turns(1).unwrap()).fight(4000).unwrap();
    // Both miss in 4% of the duels, and the rest are shared.
    let expected = [(odds.draws, 0.04), (odds.attacker_wins, 0.48), (odds.defender_wins, 0.48)];
    let after_a_win = [(odds.attacker_captures, 0.144), (odds.defender_captures, 0.144), (odds.eliminations, 0.192)];
    for (rate, chance) in expected.into_iter().chain(after_a_win) {
        // Twice a 95% interval is four standard deviations.
        assert!((rate.share - chance).abs() < rate.high - rate.low, "{rate:?} against {chance}");
    }
    assert_eq!(odds.mean_turns, 1.0);
}

#[test]
fn duels_that_nobody_can_win_are_all_draws_of_full_length() {
    let odds = equals().tuning(Tuning::default().health(100_000).unwrap()).fight(10).unwrap();
    assert_eq!((odds.duels, odds.draws.count, odds.attacker_wins.count, odds.mean_turns), (10, 10, 0, 50.0));
}

#[test]
fn the_side_whose_decisions_win_is_favoured() {
    let defaults = with(Strategy::Default, Strategy::Default);
    assert!(defaults.defender_wins.low > 0.8, "{defaults:?}");
    let skill = with(Strategy::Always(Decision::Skill), Strategy::Default);
    assert!(skill.attacker_wins.low > 0.8, "{skill:?}");
    assert_eq!(with(Strategy::Counter, Strategy::Default), skill);
}

#[test]
fn a_counter_learns_from_the_last_round() {
    // Its first guess, skill against the default, loses to attack. Only by switching to defend can it win a long duel.
    let matchup = equals().tuning(Tuning::default().health(300).unwrap()).strategy(Side::Attacker, Strategy::Counter);
    let odds = matchup.strategy(Side::Defender, Strategy::Always(Decision::Attack)).fight(100).unwrap();
    assert!(odds.attacker_wins.low > 0.8, "{odds:?}");
}

#[test]
fn no_fixed_decision_gains_on_random_choices() {
    for decision in Decision::ALL {
        let odds = with(Strategy::Random, Strategy::Always(decision));
        assert!((odds.attacker_wins.share - 0.5).abs() < 0.1, "{decision}: {odds:?}");
    }
}

#[test]
fn odds_need_a_duel() {
    assert!(equals().fight(0).is_err());
    assert_eq!(equals().fight(1).unwrap().duels, 1);
}

#[test]
fn a_strategy_reads_back_from_its_text() {
    for text in ["default", "random", "counter", "attack", "defend", "skill"] {
        assert_eq!(text.to_uppercase().parse::<Strategy>().unwrap().to_string(), text);
    }
    assert!("cheat".parse::<Strategy>().is_err());
}
