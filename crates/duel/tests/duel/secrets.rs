use serde_json::json;
use turnlog_core::{Id, Name, Viewer};
use turnlog_duel::{Decision, Duel, Side};

use crate::support::*;

const MARKER: &str = "planted-marker";

/// Everything that `viewer` can get at, up to the reveal, in a duel where the attacker makes this choice.
fn everything_before_the_reveal(viewer: &Viewer, decision: Decision, nonce: &str) -> String {
    let mut world = players(true, true);
    let (start, choice) = (start(json!({})), choose(Side::Attacker, decision).nonce(nonce).unwrap());
    let mut seen = format!("{start:?} {choice:?}");
    let mut events = world.when(start).events_seen_by(viewer);
    events.extend(world.when(play()).events_seen_by(viewer));
    events.extend(world.when(choice.clone()).events_seen_by(viewer));
    seen += &world.when(choice).then_refused("already_chosen");
    seen += &world.when(turn()).then_refused("decision_pending");
    let view = world.view_as::<Duel>("d", viewer);
    format!("{seen} {events:?} {view:?} {}", json!([events, view]))
}

#[test]
fn nobody_but_the_operator_can_tell_two_sealed_choices_apart_or_see_the_seed() {
    let seat = |name| Viewer::seat(&Id::<Duel>::new("d").unwrap(), Name::literal(name));
    for viewer in [Viewer::Public, seat("attacker"), seat("defender")] {
        let seen = everything_before_the_reveal(&viewer, Decision::Skill, MARKER);
        assert_eq!(seen, everything_before_the_reveal(&viewer, Decision::Defend, ""));
        assert!(!seen.contains(SEED));
    }
    let raw = everything_before_the_reveal(&Viewer::Operator, Decision::Skill, MARKER);
    assert!(raw.contains(SEED) && raw.contains(MARKER));
}

#[test]
fn even_the_operators_sentences_debug_output_and_views_hold_no_secret() {
    let mut world = players(true, false);
    let mut events = world.when(start(json!({"decide_first": true}))).events();
    events.extend(world.when(choose(Side::Attacker, Decision::Skill).nonce(MARKER).unwrap()).events());
    let sentences: Vec<_> = events.iter().map(|event| event.describe()).collect();
    let typed: Vec<_> = duel_events(&events).collect();
    let seen = format!("{sentences:?} {typed:?} {}", json!(world.view_as::<Duel>("d", &Viewer::Operator)));
    for secret in [SEED, MARKER, "skill", "Skill"] {
        assert!(!seen.contains(secret), "{secret} in {seen}");
    }
}

#[test]
fn the_next_turn_reveals_a_choice_and_the_ending_the_seed() {
    let mut world = at_first_decision();
    world.given(choose(Side::Attacker, Decision::Skill).nonce(MARKER).unwrap());
    let events = world.when(play().auto(true)).events_seen_by(&Viewer::Public);
    assert_eq!(data_of(&events, "duel.decisions_revealed")["attacker"]["nonce"], MARKER);
    assert_eq!(data_of(&events, "duel.ended")["seed"], SEED);
}

#[test]
fn a_bad_seed_or_nonce_is_not_repeated_in_its_error() {
    let nonce = choose(Side::Attacker, Decision::Skill).nonce(format!("{MARKER}!")).unwrap_err();
    let seed = serde_json::from_value::<turnlog_duel::Start>(
        json!({"duel": "d", "attacker": "shu", "defender": "wei", "seed": MARKER}),
    );
    assert!(!format!("{nonce} {}", seed.unwrap_err()).contains(MARKER));
}
