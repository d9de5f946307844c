use std::sync::Arc;

use serde::{Deserialize, Serialize};
use turnlog_core::{Aggregate, Id, Impossible, Viewer};

use super::memberships::Memberships;
use crate::{CharacterEvent, CharacterView, Curve, Object, Refusal};

/// One fighter, in the stream `character/ID`. It is shown as a [`CharacterView`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Character {
    pub(crate) id: Id<Character>,
    pub(crate) alive: bool,
    pub(crate) health: u32,
    pub(crate) max_health: u32,
    pub(crate) level: u32,
    pub(crate) curve: Curve,
    pub(crate) damage_survived: u64,
    /// Shared, because the state is copied for every hit, and a hit leaves the factions alone.
    pub(crate) factions: Arc<Memberships>,
}

impl Aggregate for Character {
    const KIND: &'static str = "character";
    type Event = CharacterEvent;
    type View = CharacterView;

    fn begin(event: &CharacterEvent) -> Result<Self, Impossible> {
        let &CharacterEvent::Created { ref character, level, curve, health, max_health } = event else {
            return Err(Impossible::new("the character has not been created"));
        };
        let (id, factions) = (character.clone(), Arc::default());
        Ok(Self { id, alive: true, health, max_health, level, curve, damage_survived: 0, factions })
    }

    fn evolve(&mut self, event: &CharacterEvent) -> Result<(), Impossible> {
        match *event {
            CharacterEvent::Created { .. } => return Err(Impossible::new(format!("{} exists already", self.id))),
            CharacterEvent::Damaged { health, damage_survived, .. } => {
                self.health = health;
                self.damage_survived = damage_survived;
            }
            CharacterEvent::Healed { health, .. } => self.health = health,
            CharacterEvent::Died { .. } => self.alive = false,
            CharacterEvent::LeveledUp { level, max_health, .. } => {
                self.level = level;
                self.max_health = max_health;
            }
            CharacterEvent::Joined { ref faction, .. } => Arc::make_mut(&mut self.factions).join(faction),
            CharacterEvent::Left { ref faction, .. } => Arc::make_mut(&mut self.factions).leave(faction),
        }
        Ok(())
    }

    fn view(&self, _: &Viewer) -> CharacterView {
        CharacterView::of(self)
    }
}

impl Character {
    pub(crate) fn ensure_alive(&self) -> Result<(), Refusal> {
        if self.alive { Ok(()) } else { Err(Refusal::CharacterDead { character: self.id.clone() }) }
    }

    pub(crate) fn ensure_living_target(&self) -> Result<(), Refusal> {
        if self.alive { Ok(()) } else { Err(Refusal::TargetDead { target: self.id.clone() }) }
    }

    /// How much of the `offered` health fits below the maximum, or `None` if that is zero.
    pub(crate) fn room_for(&self, offered: u32) -> Option<u32> {
        Some(offered.min(self.max_health.saturating_sub(self.health))).filter(|&amount| amount > 0)
    }

    pub(crate) fn healed_by(&self, healer: &Self, object: Option<Id<Object>>, amount: u32) -> CharacterEvent {
        let health = self.health.saturating_add(amount);
        CharacterEvent::Healed { character: self.id.clone(), healer: healer.id.clone(), object, amount, health }
    }
}
