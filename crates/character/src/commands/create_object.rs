use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Bounded, Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loader, Vacant};

use super::{MAX_POINTS, Points, field};
use crate::{Object, ObjectEvent, ObjectKind, Refusal, Rules};

/// `object.create`: brings a weapon or a healing object into the world.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "CreateObjectFields")]
pub struct CreateObject(CreateObjectFields);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
struct CreateObjectFields {
    /// An id that no object has yet.
    object: Id<Object>,
    /// What it is good for.
    kind: ObjectKind,
    /// A weapon's number of uses, or all that a healing object can give.
    health: Bounded<1, MAX_POINTS>,
    /// What a weapon deals. Required for a weapon, and not allowed for a healing object.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    damage: Option<Points>,
}

impl TryFrom<CreateObjectFields> for CreateObject {
    type Error = &'static str;

    fn try_from(fields: CreateObjectFields) -> Result<Self, Self::Error> {
        match (fields.kind, fields.damage) {
            (ObjectKind::Weapon, None) => Err("missing field `damage`, which a weapon needs"),
            (ObjectKind::Healing, Some(_)) => Err("only a weapon has the field `damage`"),
            _ => Ok(Self(fields)),
        }
    }
}

impl CreateObject {
    /// A weapon that deals `damage`, and lasts for `health` attacks.
    pub fn weapon(object: impl IntoId<Object>, health: u32, damage: u32) -> Result<Self, Invalid> {
        Self::of_kind(ObjectKind::Weapon, object, health, Some(field("damage", Points::new(damage))?))
    }

    /// A healing object that has `health` to give.
    pub fn healing(object: impl IntoId<Object>, health: u32) -> Result<Self, Invalid> {
        Self::of_kind(ObjectKind::Healing, object, health, None)
    }

    fn of_kind(
        kind: ObjectKind,
        id: impl IntoId<Object>,
        health: u32,
        damage: Option<Points>,
    ) -> Result<Self, Invalid> {
        let (object, health) = (field("object", id.into_id())?, field("health", Bounded::new(health))?);
        Ok(Self(CreateObjectFields { object, kind, health, damage }))
    }
}

impl Command for CreateObject {
    const TYPE: &'static str = "object.create";
    type Rules = Rules;
    type Scene = Vacant<Object>;

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&self.0.object)
    }

    fn decide(&self, vacant: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        let CreateObjectFields { object, kind, health, damage } = self.0.clone();
        let created = ObjectEvent::Created { object, kind, health: health.get(), damage: damage.map(Points::get) };
        Ok(Changes::to(vacant, [created]))
    }
}
