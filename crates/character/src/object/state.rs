use std::iter;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Aggregate, Id, Impossible, Viewer};

use crate::{Character, ObjectEvent, ObjectKind, Refusal};

/// A weapon or a healing object, in the stream `object/ID`. It is shown as an [`ObjectView`].
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Object(ObjectView);

/// An [`Object`] as everybody sees it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ObjectView {
    /// Its id.
    pub object: Id<Object>,
    /// What it is good for.
    pub kind: ObjectKind,
    /// The health left.
    pub health: u32,
    /// The health that it was created with.
    pub max_health: u32,
    /// The damage that it deals, if it is a weapon.
    pub damage: Option<u32>,
    /// True for good once its health has reached 0.
    pub destroyed: bool,
}

impl Aggregate for Object {
    const KIND: &'static str = "object";
    type Event = ObjectEvent;
    type View = ObjectView;

    fn begin(event: &ObjectEvent) -> Result<Self, Impossible> {
        let &ObjectEvent::Created { ref object, kind, health, damage } = event else {
            return Err(Impossible::new("the object has not been created"));
        };
        Ok(Self(ObjectView { object: object.clone(), kind, health, max_health: health, damage, destroyed: false }))
    }

    fn evolve(&mut self, event: &ObjectEvent) -> Result<(), Impossible> {
        match *event {
            ObjectEvent::Created { .. } => return Err(Impossible::new(format!("{} exists already", self.0.object))),
            ObjectEvent::Worn { health, .. }
            | ObjectEvent::Drained { health, .. }
            | ObjectEvent::Damaged { health, .. } => self.0.health = health,
            ObjectEvent::Destroyed { .. } => self.0.destroyed = true,
        }
        Ok(())
    }

    fn view(&self, _: &Viewer) -> ObjectView {
        self.0.clone()
    }
}

impl Object {
    pub(crate) fn health(&self) -> u32 {
        self.0.health
    }

    /// The damage that it deals, if it can be attacked with.
    pub(crate) fn ensure_usable_weapon(&self) -> Result<u32, Refusal> {
        let damage = self.0.damage.ok_or_else(|| Refusal::NotAWeapon { object: self.0.object.clone() })?;
        self.ensure_intact()?;
        Ok(damage)
    }

    pub(crate) fn ensure_healing(&self) -> Result<(), Refusal> {
        match self.0.kind {
            ObjectKind::Healing => Ok(()),
            ObjectKind::Weapon => Err(Refusal::NotAHealingObject { object: self.0.object.clone() }),
        }
    }

    pub(crate) fn ensure_intact(&self) -> Result<(), Refusal> {
        if self.0.destroyed { Err(Refusal::ObjectDestroyed { object: self.0.object.clone() }) } else { Ok(()) }
    }

    /// The events of an object that loses health: the one that `tell` builds from the object, the character and the
    /// health left, and then its destruction if that health is 0.
    pub(crate) fn loses(
        &self,
        amount: u32,
        to: &Character,
        tell: impl FnOnce(Id<Self>, Id<Character>, u32) -> ObjectEvent,
    ) -> impl Iterator<Item = ObjectEvent> {
        let (object, character) = (&self.0.object, &to.id);
        let health = self.0.health.saturating_sub(amount);
        let destroyed =
            (health == 0).then(|| ObjectEvent::Destroyed { object: object.clone(), character: character.clone() });
        iter::once(tell(object.clone(), character.clone(), health)).chain(destroyed)
    }
}
