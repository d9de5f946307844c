use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Blow, BlowOutcome, DuelEvent, Side, Stance, values::Pair};

/// One turn of a receipt.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct TurnRecord {
    /// The turn, counted from 1.
    turn: u32,
    /// The decisions that were revealed just before it, if any.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) decisions: Option<Pair<Stance>>,
    /// Who struck first.
    first: Side,
    /// One blow or two, in order.
    blows: Vec<Blow>,
}

impl TurnRecord {
    pub(super) fn all_in<'a>(events: impl IntoIterator<Item = &'a DuelEvent>) -> Vec<Self> {
        let (mut turns, mut decisions) = (Vec::new(), None);
        for event in events {
            match event {
                DuelEvent::DecisionsRevealed { attacker, defender, .. } => {
                    decisions = Some(Pair::cloned(attacker, defender));
                }
                DuelEvent::TurnFought { turn, first, blows, .. } => {
                    turns.push(Self { turn: *turn, decisions: decisions.take(), first: *first, blows: blows.clone() });
                }
                _ => {}
            }
        }
        turns
    }

    /// Everything that the record says, one statement at a time, so that the first wrong one can be quoted.
    pub(super) fn statements(&self) -> Vec<String> {
        let stance = |side| match &self.decisions {
            Some(stances) if stances[side].nonce.as_str().is_empty() => stances[side].to_string(),
            Some(stances) => format!("{}, with the nonce {}", stances[side], stances[side].nonce.as_str()),
            None => "no decisions".to_owned(),
        };
        let blow = |blow: &Blow| {
            let Blow { side, damage, target_health, .. } = blow;
            match blow.outcome {
                BlowOutcome::Miss => format!("as the {side}, {blow} ({damage} damage, {target_health} left)"),
                _ => format!("as the {side}, {blow}"),
            }
        };
        [format!("turn {}", self.turn)]
            .into_iter()
            .chain(Side::BOTH.map(stance))
            .chain([format!("the {} struck first", self.first)])
            .chain(self.blows.iter().map(blow))
            .chain(["no further blow".to_owned()])
            .collect()
    }
}
