use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loaded, Loader, Name};

use super::field;
use crate::{Character, CharacterEvent, Refusal, Rules};

const MAX_FACTIONS: u32 = 1000;

/// `character.join`: a character joins a faction. Every third new faction is worth a level.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Join {
    /// Who joins.
    character: Id<Character>,
    /// Any name, in any letter case. A faction needs no creating.
    faction: Name,
}

impl Join {
    /// `character` joins `faction`. If they are in it already, nothing happens.
    pub fn new(character: impl IntoId<Character>, faction: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self { character: field("character", character.into_id())?, faction: field("faction", Name::new(faction))? })
    }
}

impl Command for Join {
    const TYPE: &'static str = "character.join";
    type Rules = Rules;
    type Scene = Loaded<Character>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.character)
    }

    fn decide(&self, member: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        member.ensure_alive()?;
        if member.factions.held(&self.faction).is_some() {
            return Ok(Changes::none());
        }
        let earlier = member.factions.ever_held(&self.faction);
        let factions_joined = member.factions.ever_joined().saturating_add(earlier.is_none().into());
        if factions_joined > MAX_FACTIONS {
            return Err(Refusal::TooManyFactions { character: member.id().clone(), limit: MAX_FACTIONS });
        }
        let faction = earlier.unwrap_or(&self.faction).clone();
        let joined = CharacterEvent::Joined { character: member.id().clone(), faction, factions_joined };
        Ok(Changes::to(member, [joined]).and(member, member.levels_for_factions(factions_joined)))
    }
}

/// `character.leave`: a character leaves a faction, and keeps the levels that it earned them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Leave {
    /// Who leaves.
    character: Id<Character>,
    /// Its name, in any letter case.
    faction: Name,
}

impl Leave {
    /// `character` leaves `faction`. If they are not in it, nothing happens.
    pub fn new(character: impl IntoId<Character>, faction: impl AsRef<str>) -> Result<Self, Invalid> {
        Join::new(character, faction).map(|Join { character, faction }| Self { character, faction })
    }
}

impl Command for Leave {
    const TYPE: &'static str = "character.leave";
    type Rules = Rules;
    type Scene = Loaded<Character>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&self.character)
    }

    fn decide(&self, member: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        member.ensure_alive()?;
        let held = member.factions.held(&self.faction).cloned();
        Ok(Changes::to(member, held.map(|faction| CharacterEvent::Left { character: member.id().clone(), faction })))
    }
}
