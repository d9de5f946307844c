use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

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
    pub(super) fn statements(&self) -> Vec<Statement> {
        let mut statements = vec![Statement { value: json!(self.turn), words: format!("turn {}", self.turn) }];
        for side in Side::BOTH {
            let stance = self.decisions.as_ref().map(|stances| &stances[side]);
            let words = match stance {
                Some(stance) if stance.nonce.as_str().is_empty() => stance.to_string(),
                Some(stance) => format!("{stance}, with the nonce {}", stance.nonce.as_str()),
                None => "no decisions".to_owned(),
            };
            statements.push(Statement { value: json!(stance), words });
        }
        statements.push(Statement { value: json!(self.first), words: format!("the {} struck first", self.first) });
        for blow @ Blow { side, damage, target_health, .. } in &self.blows {
            let words = match blow.outcome {
                BlowOutcome::Miss => format!("as the {side}, {blow} ({damage} damage, {target_health} left)"),
                _ => format!("as the {side}, {blow}"),
            };
            statements.push(Statement { value: json!(blow), words });
        }
        statements.push(Statement { value: Value::Null, words: "no further blow".to_owned() });
        statements
    }
}

/// One thing that a turn's record says.
pub(super) struct Statement {
    /// What is compared. It is JSON because two `Name`s are equal in any letter case, and a receipt's must be exact.
    pub(super) value: Value,
    /// What is quoted. A name can hold any words, so different values can read the same.
    pub(super) words: String,
}
