//! Duels that end without a fight.

use serde_json::{Value, json};
use turnlog_duel::{Cancel, Decision, Discrepancy, Duel, EndedBy, Forfeit, Receipt, Side, Troop};
use turnlog_testkit::Scenario;

use crate::support::*;

const ENDING: [&str; 3] = ["duel.ended", "troop.duel_left", "troop.duel_left"];

fn forfeit(side: Side) -> Forfeit {
    Forfeit::new("d", side).unwrap()
}

fn cancel() -> Cancel {
    Cancel::new("d").unwrap()
}

#[test]
fn a_forfeit_swings_morale_and_rolls_for_nothing() {
    for (side, result, morale) in [(Side::Attacker, "defender_won", 30), (Side::Defender, "attacker_won", 70)] {
        let mut world = players(true, true);
        world.given(start(json!({"capture_percent": 100, "eliminate_percent": 100})));
        world.then_shows::<Duel>("d", json!({"ended_by": null}));
        world.when(forfeit(side)).then_types(&ENDING);
        world
            .then_shows::<Duel>("d", json!({"result": result, "ended_by": "forfeit", "seed": SEED, "captured": false}))
            .then_shows::<Troop>("shu", json!({"duel": null, "morale": morale, "eliminated": false}))
            .then_shows::<Troop>("wei", json!({"duel": null, "morale": 100 - morale, "eliminated": false}));
    }
}

#[test]
fn a_cancellation_is_a_draw_that_leaves_morale_alone() {
    let mut world = at_first_decision();
    world.when(cancel()).then_types(&ENDING);
    let nobody_waits = json!({"deadline": null, "attacker": {"waiting": false}, "defender": {"waiting": false}});
    world
        .then_shows::<Duel>("d", json!({"state": "ended", "result": "draw", "ended_by": "cancel", "seed": SEED}))
        .then_shows::<Duel>("d", nobody_waits)
        .then_shows::<Troop>("shu", json!({"duel": null, "morale": 50}))
        .then_shows::<Troop>("wei", json!({"duel": null, "morale": 50}));
}

#[test]
fn a_duel_ends_once() {
    let endings: [fn(&mut Scenario) -> &mut Scenario; 3] = [
        |world| world.given(cancel()),
        |world| world.given(forfeit(Side::Attacker)),
        |world| world.given(play().auto(true)),
    ];
    for (end, ended_by) in endings.into_iter().zip(["cancel", "forfeit", "fight"]) {
        let mut world = at_first_decision();
        end(&mut world).then_shows::<Duel>("d", json!({"ended_by": ended_by}));
        world.when(cancel()).then_refused("duel_ended");
        world.when(forfeit(Side::Defender)).then_refused("duel_ended");
        world.when(choose(Side::Attacker, Decision::Skill)).then_refused("duel_ended");
        world.when(turn()).then_refused("duel_ended");
    }
}

/// Of a duel that `last` ends after `turns` turns, with a decision sealed if one is due.
fn receipt(turns: u32, last: Value) -> Value {
    let mut world = players(true, false);
    let mut events = world.when(start(json!({}))).events();
    for _ in 0..turns {
        events.extend(world.when(turn().auto(true)).events());
    }
    if turns == 3 {
        events.extend(world.when(choose(Side::Attacker, Decision::Skill).nonce("unseen").unwrap()).events());
    }
    let ending = world.when_json(last).events();
    let receipt = json!(Receipt::from_recorded(events.iter().chain(&ending)).unwrap());
    assert!(!json!([receipt, ending]).to_string().contains("unseen"));
    receipt
}

fn verify(receipt: Value) -> Result<EndedBy, Discrepancy> {
    let receipt: Receipt = serde_json::from_value(receipt).unwrap();
    receipt.verify().map(|()| receipt.ended_by())
}

#[test]
fn their_receipts_verify_after_any_number_of_turns() {
    for turns in 0..5 {
        assert_eq!(verify(receipt(turns, json!({"type": "duel.cancel", "duel": "d"}))), Ok(EndedBy::Cancel));
        for side in Side::BOTH {
            let forfeit = json!({"type": "duel.forfeit", "duel": "d", "side": side});
            assert_eq!(verify(receipt(turns, forfeit)), Ok(EndedBy::Forfeit));
        }
    }
}

#[test]
fn a_receipt_whose_ending_does_not_fit_its_cause_fails() {
    let forfeited = receipt(2, json!({"type": "duel.forfeit", "duel": "d", "side": "attacker"}));
    let cancelled = receipt(2, json!({"type": "duel.cancel", "duel": "d"}));
    let fought = receipt(2, json!({"type": "duel.play", "duel": "d", "auto": true}));
    for (honest, field, lie) in [
        (&forfeited, "captured", json!(true)),
        (&forfeited, "eliminated", json!(true)),
        (&forfeited, "result", json!("draw")),
        (&forfeited, "ended_by", json!("fight")),
        (&forfeited, "ended_by", json!("cancel")),
        (&cancelled, "result", json!("attacker_won")),
        (&fought, "ended_by", json!("forfeit")),
    ] {
        let mut forged = honest.clone();
        forged["ending"][field] = lie;
        assert!(verify(forged).is_err(), "{field}");
    }
}

#[test]
fn a_duel_plays_itself_to_its_end() {
    assert_eq!(at_first_decision().self_play().matches(30).run().finished, 30);
}
