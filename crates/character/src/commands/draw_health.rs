use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loaded, Loader};

use super::{MAX_POINTS, Points, field};
use crate::{Character, Object, ObjectEvent, Refusal, Rules};

/// `character.draw_health`: a character takes health from a healing object, which loses just that much.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct DrawHealth {
    /// Who draws.
    character: Id<Character>,
    /// The healing object.
    object: Id<Object>,
    /// The most health to draw. By default, all that fits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    amount: Option<Points>,
}

impl DrawHealth {
    /// `character` draws all that they lack, or all that `object` has if that is less.
    pub fn new(character: impl IntoId<Character>, object: impl IntoId<Object>) -> Result<Self, Invalid> {
        let (character, object) = (field("character", character.into_id())?, field("object", object.into_id())?);
        Ok(Self { character, object, amount: None })
    }

    /// Draws no more than this.
    pub fn amount(self, amount: u32) -> Result<Self, Invalid> {
        Ok(Self { amount: Some(field("amount", Points::new(amount))?), ..self })
    }
}

impl Command for DrawHealth {
    const TYPE: &'static str = "character.draw_health";
    type Rules = Rules;
    type Scene = (Loaded<Character>, Loaded<Object>);

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        Ok((streams.get(&self.character)?, streams.get(&self.object)?))
    }

    fn decide(&self, (drinker, source): &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        drinker.ensure_alive()?;
        source.ensure_healing()?;
        source.ensure_intact()?;
        let offered = self.amount.map_or(MAX_POINTS, Points::get).min(source.health());
        let Some(amount) = drinker.room_for(offered) else { return Ok(Changes::none()) };
        let healed = drinker.healed_by(drinker, Some(source.id().clone()), amount);
        let drained = |object, character, health| ObjectEvent::Drained { object, character, amount, health };
        Ok(Changes::to(drinker, [healed]).and(source, source.loses(amount, drinker, drained)))
    }
}
