//! A log whose events cannot stand in their order is refused, not folded into nonsense.

use serde_json::json;
use turnlog_core::{Aggregate, Impossible, Recorded};
use turnlog_duel::{Decision, Duel, Side, Troop};

use crate::support::*;

/// Folds the events of `A` at these places.
fn fold<A: Aggregate>(events: &[Recorded], places: &[usize]) -> Result<(), Impossible> {
    let events: Vec<_> = events.iter().filter_map(Recorded::of::<A>).collect();
    let mut state = A::begin(events[places[0]])?;
    places[1..].iter().try_for_each(|&place| state.evolve(events[place]))
}

#[test]
fn a_duels_events_out_of_order_are_impossible() {
    let mut world = players(true, false);
    let mut events = world.when(start(json!({"decide_first": true, "max_turns": 2}))).events();
    events.extend(world.when(choose(Side::Attacker, Decision::Skill)).events());
    events.extend(world.when(play()).events());
    assert_eq!(fold::<Duel>(&events, &[0, 1, 2, 3, 4, 5, 6]), Ok(()));
    for (places, reason) in [
        (&[1][..], "the duel has not started"),
        (&[0, 0], "the duel has started already"),
        (&[0, 2], "no decision is due"),
        (&[0, 3], "no decision is due"),
        (&[0, 5], "turn 2 does not follow turn 0"),
        (&[0, 6, 4], "the duel has ended"),
    ] {
        assert_eq!(fold::<Duel>(&events, places), Err(Impossible::new(reason)));
    }
}

#[test]
fn a_troops_events_out_of_order_are_impossible() {
    let mut world = mustered([muster("shu", guan_yu(80))]);
    let mut events = world.when(muster("wei", xu_huang(70))).events();
    world.given(knockout(json!({"eliminate_percent": 100}), |_| true));
    events.extend(world.when(turn()).events().pop());
    assert_eq!(fold::<Troop>(&events, &[0, 1]), Ok(()));
    for places in [&[1][..], &[0, 0], &[0, 1, 1]] {
        assert!(fold::<Troop>(&events, places).is_err(), "{places:?}");
    }
}
