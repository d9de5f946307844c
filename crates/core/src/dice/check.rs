//! Checks the dice of any game from what one viewer was shown, by taking each step again with the opened seed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    event::{DiceEvent, Step},
    fair_dice::FairDice,
    refusal::DiceRefusal,
    session::{commitment_to, count_of},
};
use crate::{Hash, Invalid, Name, Nonce, Secret, Seed};

/// One seed of a match's [`FairDice`], all of whose draws follow from it and the nonces.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CheckedDice {
    /// What the host showed before it took any nonce.
    pub commitment: Hash,
    /// Each seat's nonce, which is empty if it gave none.
    pub nonces: BTreeMap<Name, Nonce>,
    /// The rolls and deals, in order.
    pub draws: Vec<CheckedDraw>,
}

/// One roll or deal.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CheckedDraw {
    /// For whose eyes it was, unless it was for all.
    pub seat: Option<Name>,
    /// What the formula gives.
    pub values: Vec<u32>,
    /// Whether the events showed these values to this viewer. Otherwise they showed none.
    pub was_shown: bool,
}

/// Checks the dice in the `data` of a finished match's events. Seeds that nothing was drawn from are left out.
pub fn check_dice<'a>(events: impl IntoIterator<Item = &'a Value>) -> Result<Vec<CheckedDice>, Invalid> {
    let (mut order, mut by_seed) = (Vec::new(), BTreeMap::<Hash, Vec<DiceEvent>>::new());
    for data in events {
        let mut found = Vec::new();
        find_steps(data, &mut found)?;
        // The fields of an event's JSON come in no fixed order, so its steps are sorted by their number.
        found.sort_by_key(|step| (step.number, step.commitment));
        for step in found {
            let steps = by_seed.entry(step.commitment).or_default();
            if steps.is_empty() {
                order.push(step.commitment);
            }
            steps.push(step);
        }
    }
    let mut checked = Vec::new();
    for commitment in order {
        let steps = by_seed.remove(&commitment).unwrap_or_default();
        let blame = |cause| Invalid::new(format!("the dice with the commitment {commitment} do not hold: {cause}"));
        checked.extend(check_seed(commitment, &steps).map_err(blame)?);
    }
    Ok(checked)
}

fn find_steps(value: &Value, found: &mut Vec<DiceEvent>) -> Result<(), Invalid> {
    match value {
        Value::Object(members) if members.contains_key("fair_dice") && members.contains_key("step") => {
            let unreadable = |error| Invalid::new(format!("a step of the dice cannot be read: {error}"));
            found.push(DiceEvent::deserialize(value).map_err(unreadable)?);
            Ok(())
        }
        Value::Object(members) => members.values().try_for_each(|member| find_steps(member, found)),
        Value::Array(items) => items.iter().try_for_each(|item| find_steps(item, found)),
        _ => Ok(()),
    }
}

fn check_seed(commitment: Hash, steps: &[DiceEvent]) -> Result<Option<CheckedDice>, String> {
    let (mut seats, mut mixed, mut opened, mut is_drawn_from) = (&[][..], &[][..], None, false);
    for DiceEvent { step, .. } in steps {
        match step {
            Step::Committed { seed, .. } if seed.expose().is_some() => {
                return Err("the seed was shown before it was opened".to_owned());
            }
            Step::Committed { seats: asked, .. } => seats = asked,
            Step::NonceAdded { .. } => {}
            Step::Mixed { nonces } => mixed = nonces,
            Step::Opened { seed } => opened = Some(*seed),
            _ => is_drawn_from = true,
        }
    }
    if !is_drawn_from {
        return Ok(None);
    }
    let seed = opened.ok_or("the seed was never opened")?;
    if commitment_to(&seed) != commitment {
        return Err("the seed that was opened is not the one that was committed to".to_owned());
    }
    let nonces = seats.iter().cloned().zip(mixed.iter().cloned()).collect();
    let (mut dice, mut draws) = (FairDice::default(), Vec::new());
    for (number, shown) in (0..).zip(steps) {
        if shown.number != number {
            return Err(format!("step {number} is missing or out of order"));
        }
        let due = in_full(&dice, shown, seed, &nonces).map_err(|cause| format!("at step {number}, {cause}"))?;
        if let Some(values) = due.values() {
            if let Some(other) = shown.values().filter(|shown| *shown != values) {
                return Err(format!("step {number} showed {other:?}, but the seed and the nonces give {values:?}"));
            }
            let (seat, was_shown) = (due.confidant().cloned(), shown.values().is_some());
            draws.push(CheckedDraw { seat, values: values.to_vec(), was_shown });
        }
        dice.apply(&due).map_err(|cause| format!("at step {number}, {cause}"))?;
    }
    Ok(Some(CheckedDice { commitment, nonces, draws }))
}

/// The step that honest dice would have taken in place of `shown`, with its secrets filled in.
fn in_full(
    dice: &FairDice,
    shown: &DiceEvent,
    seed: Seed,
    nonces: &BTreeMap<Name, Nonce>,
) -> Result<DiceEvent, DiceRefusal> {
    let step = match &shown.step {
        Step::Rolled { sides, values } => return dice.roll(count_of(values), *sides),
        Step::RolledFor { seat, count, sides, .. } => return dice.roll_for(seat, *count, *sides),
        Step::Shuffled { cards } => return dice.shuffle(*cards),
        Step::Dealt { values } => return dice.deal(count_of(values)),
        Step::DealtTo { seat, count, .. } => return dice.deal_to(seat, *count),
        Step::Committed { seats, .. } => Step::Committed { seats: seats.clone(), seed: Secret::new(seed) },
        Step::NonceAdded { seat, nonce } => {
            let nonce = nonce.expose().or(nonces.get(seat)).cloned().unwrap_or_default();
            Step::NonceAdded { seat: seat.clone(), nonce: Secret::new(nonce) }
        }
        Step::Mixed { .. } | Step::Opened { .. } => shown.step.clone(),
    };
    Ok(DiceEvent { step, ..*shown })
}
