use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Hash, Name, Nonce, Secret, Seed};

/// One step of [`FairDice`](crate::FairDice), which alone makes them. Put it into an event of your match, and not inside a
/// [`Secret`]: it keeps its own secrets.
///
/// It displays as a sentence for [`Event::describe`](crate::Event::describe).
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[must_use = "a step counts only once it is recorded in an event"]
pub struct DiceEvent {
    /// By this member's name a checker finds the steps among the events of a game that it does not know.
    #[serde(rename = "fair_dice")]
    pub(super) commitment: Hash,
    /// Counted from 0 for each commitment, so that no step can be left out or taken twice.
    pub(super) number: u32,
    pub(super) step: Step,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[schemars(rename = "DiceStep")]
pub(super) enum Step {
    Committed { seats: Vec<Name>, seed: Secret<Seed> },
    NonceAdded { seat: Name, nonce: Secret<Nonce> },
    // The nonces are published before any draw. Else a host could make up an ally's later, to suit the play.
    Mixed { nonces: Vec<Nonce> },
    Rolled { sides: u32, values: Vec<u32> },
    RolledFor { seat: Name, count: u32, sides: u32, values: Secret<Vec<u32>> },
    Shuffled { cards: u32 },
    Dealt { values: Vec<u32> },
    DealtTo { seat: Name, count: u32, values: Secret<Vec<u32>> },
    Opened { seed: Seed },
}

impl DiceEvent {
    /// The seat whose nonce, dice or cards these are. Return it from [`Event::confidant`](crate::Event::confidant).
    pub fn confidant(&self) -> Option<&Name> {
        match &self.step {
            Step::NonceAdded { seat, .. } | Step::RolledFor { seat, .. } | Step::DealtTo { seat, .. } => Some(seat),
            _ => None,
        }
    }

    /// The faces that were rolled or the cards that were dealt, each counted from 1. Other steps have none, and nor has one
    /// that was withheld from this viewer.
    pub fn values(&self) -> Option<&[u32]> {
        match &self.step {
            Step::Rolled { values, .. } | Step::Dealt { values } => Some(values),
            Step::RolledFor { values, .. } | Step::DealtTo { values, .. } => values.expose().map(Vec::as_slice),
            _ => None,
        }
    }

    /// The seat and the values, if this rolls or deals for one seat's eyes.
    pub fn hand(&self) -> Option<(&Name, &[u32])> {
        self.confidant().zip(self.values())
    }
}

impl fmt::Display for DiceEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let list = |values: &[u32]| values.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
        let counted = |count: u32, one, many| format!("{count} {}", if count == 1 { one } else { many });
        match &self.step {
            Step::Committed { .. } => write!(f, "The host committed to a seed"),
            Step::NonceAdded { seat, .. } => write!(f, "{seat} added a nonce"),
            Step::Mixed { .. } => write!(f, "The nonces were mixed with the seed"),
            Step::Rolled { values, .. } => write!(f, "The dice showed {}", list(values)),
            Step::RolledFor { seat, count, .. } => write!(f, "{seat} rolled {}", counted(*count, "die", "dice")),
            Step::Shuffled { cards } => write!(f, "A deck of {cards} was shuffled"),
            Step::Dealt { values } => write!(f, "The deck turned up {}", list(values)),
            Step::DealtTo { seat, count, .. } => write!(f, "{seat} was dealt {}", counted(*count, "card", "cards")),
            Step::Opened { .. } => write!(f, "The host opened the seed"),
        }
    }
}
