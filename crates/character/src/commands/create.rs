use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Bounded, Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loader, Vacant};

use super::field;
use crate::{
    Character, CharacterEvent, Curve, Refusal, Rules,
    levelling::{MAX_LEVEL, STARTING_HEALTH, max_health_at},
};

type Level = Bounded<1, MAX_LEVEL>;

/// `character.create`: brings a character into the world, with 1000 health at any level.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Create {
    /// An id that no character has yet.
    character: Id<Character>,
    /// The starting level.
    #[serde(default = "first_level")]
    level: Level,
    /// How surviving damage earns levels.
    #[serde(default)]
    curve: Curve,
}

fn first_level() -> Level {
    Level::of::<1>()
}

impl Create {
    /// A character of level 1 on the steady curve.
    pub fn new(character: impl IntoId<Character>) -> Result<Self, Invalid> {
        Ok(Self { character: field("character", character.into_id())?, level: first_level(), curve: Curve::default() })
    }

    /// Starts at this level, from 1 to 10.
    pub fn level(self, level: u32) -> Result<Self, Invalid> {
        Ok(Self { level: field("level", Level::new(level))?, ..self })
    }

    /// Earns levels by this curve.
    #[must_use]
    pub fn curve(self, curve: Curve) -> Self {
        Self { curve, ..self }
    }
}

impl Command for Create {
    const TYPE: &'static str = "character.create";
    type Rules = Rules;
    type Scene = Vacant<Character>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.character)
    }

    fn decide(&self, newcomer: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        let created = CharacterEvent::Created {
            character: self.character.clone(),
            level: self.level.get(),
            curve: self.curve,
            health: STARTING_HEALTH,
            max_health: max_health_at(self.level.get()),
        };
        Ok(Changes::to(newcomer, [created]))
    }
}
