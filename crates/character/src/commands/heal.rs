use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loaded, Loader};

use super::{Points, field};
use crate::{Character, Refusal, Rules};

/// `character.heal`: a character restores their own health, or an ally's.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "HealFields")]
pub struct Heal {
    healer: Id<Character>,
    target: Id<Character>,
    amount: Points,
}

#[derive(Deserialize, JsonSchema)]
struct HealFields {
    /// Who heals.
    healer: Id<Character>,
    /// Who is healed: an ally, or by default the healer.
    target: Option<Id<Character>>,
    /// The most health to restore.
    amount: Points,
}

impl From<HealFields> for Heal {
    fn from(HealFields { healer, target, amount }: HealFields) -> Self {
        Self { target: target.unwrap_or_else(|| healer.clone()), healer, amount }
    }
}

impl Heal {
    /// `healer` restores up to `amount` of their own health.
    pub fn new(healer: impl IntoId<Character>, amount: u32) -> Result<Self, Invalid> {
        let (healer, amount) = (field("healer", healer.into_id())?, field("amount", Points::new(amount))?);
        Ok(HealFields { healer, target: None, amount }.into())
    }

    /// Heals this ally instead.
    pub fn target(self, target: impl IntoId<Character>) -> Result<Self, Invalid> {
        Ok(Self { target: field("target", target.into_id())?, ..self })
    }
}

/// The states that a [`Heal`] is decided on.
#[derive(Debug)]
pub struct Scene {
    healer: Loaded<Character>,
    target: Loaded<Character>,
}

impl Command for Heal {
    const TYPE: &'static str = "character.heal";
    type Rules = Rules;
    type Scene = Scene;

    fn load(&self, streams: &Loader<'_>) -> Result<Scene, LoadError> {
        Ok(Scene { healer: streams.get(&self.healer)?, target: streams.get(&self.target)? })
    }

    fn decide(&self, Scene { healer, target }: &Scene, _: &Context) -> Result<Changes, Refusal> {
        healer.ensure_alive()?;
        target.ensure_living_target()?;
        if healer.id() != target.id() && healer.factions.shared_with(&target.factions).is_none() {
            return Err(Refusal::NotAnAlly { healer: healer.id().clone(), target: target.id().clone() });
        }
        let restored = target.room_for(self.amount.get());
        Ok(Changes::to(target, restored.map(|amount| target.healed_by(healer, None, amount))))
    }
}
