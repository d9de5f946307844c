use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loaded, Loader};

use super::{Points, field};
use crate::{Character, Object, ObjectEvent, Refusal, Rules};

/// `character.strike_object`: a character damages a weapon or a healing object. Levels play no part.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct StrikeObject {
    /// Who strikes.
    character: Id<Character>,
    /// What is struck.
    object: Id<Object>,
    /// The damage dealt.
    damage: Points,
}

impl StrikeObject {
    /// `character` deals `damage` to `object`.
    pub fn new(character: impl IntoId<Character>, object: impl IntoId<Object>, damage: u32) -> Result<Self, Invalid> {
        Ok(Self {
            character: field("character", character.into_id())?,
            object: field("object", object.into_id())?,
            damage: field("damage", Points::new(damage))?,
        })
    }
}

impl Command for StrikeObject {
    const TYPE: &'static str = "character.strike_object";
    type Rules = Rules;
    type Scene = (Loaded<Character>, Loaded<Object>);

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        Ok((streams.get(&self.character)?, streams.get(&self.object)?))
    }

    fn decide(&self, (striker, struck): &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        striker.ensure_alive()?;
        struck.ensure_intact()?;
        let damage = self.damage.get();
        let damaged = |object, character, health| ObjectEvent::Damaged { object, character, damage, health };
        Ok(Changes::to(struck, struck.loses(damage, striker, damaged)))
    }
}
