use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Bounded, Invalid, Name};

use super::field;
use crate::Decision;

/// The leader of a troop, who fights its duels.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct General {
    /// What the general is called.
    pub name: Name,
    /// The only figure that counts in a blow. Where it is the highest, the default decision is `attack`.
    pub strength: Bounded<1, 120>,
    /// Where it is the highest, the default decision is `skill`.
    pub intelligence: Bounded<1, 120>,
    /// Where it is the highest, the default decision is `defend`.
    pub command: Bounded<1, 120>,
}

impl General {
    /// Each figure is from 1 to 120.
    pub fn new(name: impl AsRef<str>, strength: u32, intelligence: u32, command: u32) -> Result<Self, Invalid> {
        Ok(Self {
            name: field("name", Name::new(name))?,
            strength: field("strength", Bounded::new(strength))?,
            intelligence: field("intelligence", Bounded::new(intelligence))?,
            command: field("command", Bounded::new(command))?,
        })
    }

    /// What this general does when no player chooses. Ties go to strength, then to intelligence.
    pub fn default_decision(&self) -> Decision {
        if self.strength >= self.intelligence.max(self.command) {
            Decision::Attack
        } else if self.intelligence >= self.command {
            Decision::Skill
        } else {
            Decision::Defend
        }
    }
}
