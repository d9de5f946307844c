//! Over many seeded duels, things happen as often as the rules say.

use serde_json::json;
use turnlog_duel::{BlowOutcome, Duel, DuelEvent, Side};

use crate::support::*;

/// Allows four standard deviations.
#[track_caller]
fn assert_rate(what: &str, percent: u32, outcomes: impl Iterator<Item = bool>) {
    let (hits, trials) = outcomes.fold((0.0, 0.0), |(hits, trials), hit| (hits + f64::from(hit), trials + 1.0));
    let chance = f64::from(percent) / 100.0;
    let allowed = 4.0 * (chance * (1.0 - chance) / trials).sqrt();
    assert!(
        trials >= 1000.0 && (hits / trials - chance).abs() <= allowed,
        "{what}: {hits} of {trials}, not {percent}%"
    );
}

#[test]
fn first_strikes_hits_and_criticals_match_their_chances() {
    let (mut firsts, mut all_blows) = (Vec::new(), Vec::new());
    for number in 0..20 {
        let endless = start(json!({"health": 100_000, "max_turns": 500, "decide_every": 500})).seed(seed(number));
        for event in duel_events(&computers(110, 60).given(endless).when(play()).events()) {
            if let DuelEvent::TurnFought { first, blows, .. } = event {
                firsts.push(*first == Side::Attacker);
                all_blows.extend(blows.iter().map(|blow| (blow.side, blow.outcome)));
            }
        }
    }
    assert_rate("first strikes", 50, firsts.into_iter());
    for (side, hit, critical) in [(Side::Attacker, 90, 15), (Side::Defender, 70, 5)] {
        let outcomes = || all_blows.iter().filter(|blow| blow.0 == side).map(|blow| blow.1);
        assert_rate("hits", hit, outcomes().map(|outcome| outcome != BlowOutcome::Miss));
        let landed = outcomes().filter(|&outcome| outcome != BlowOutcome::Miss);
        assert_rate("criticals", critical, landed.map(|outcome| outcome == BlowOutcome::Critical));
    }
}

#[test]
fn captures_and_eliminations_match_their_chances_and_are_independent() {
    let fight = |number| {
        computers(80, 80).given(start(json!({"health": 1})).seed(seed(number))).given(play()).view::<Duel>("d")
    };
    let duels: Vec<_> = (0..2000).map(fight).collect();
    assert_rate("captures", 30, duels.iter().map(|duel| duel.captured));
    assert_rate("eliminations", 20, duels.iter().map(|duel| duel.eliminated));
    assert_rate("both", 6, duels.iter().map(|duel| duel.captured && duel.eliminated));
}
