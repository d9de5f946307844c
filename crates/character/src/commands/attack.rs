use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Changes, Command, Context, Id, IntoId, Invalid, LoadError, Loaded, Loader};

use super::{Points, field};
use crate::{Character, CharacterEvent, Object, ObjectEvent, Refusal, Rules, levelling::after_level_gap};

const WEAR_PER_USE: u32 = 1;

/// `character.attack`: one character hits another, for a given damage or with a weapon.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "AttackFields")]
pub struct Attack {
    attacker: Id<Character>,
    target: Id<Character>,
    #[serde(flatten)]
    means: Means<Id<Object>>,
}

/// What an attack is made with. `W` is the weapon's id until it is loaded.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Means<W> {
    Damage(Points),
    Weapon(W),
}

#[derive(Deserialize, JsonSchema)]
struct AttackFields {
    /// Who attacks.
    attacker: Id<Character>,
    /// Who is hit.
    target: Id<Character>,
    /// The damage before the level gap. Give either this or `weapon`.
    damage: Option<Points>,
    /// The weapon to attack with. Give either this or `damage`.
    weapon: Option<Id<Object>>,
}

impl TryFrom<AttackFields> for Attack {
    type Error = &'static str;

    fn try_from(AttackFields { attacker, target, damage, weapon }: AttackFields) -> Result<Self, Self::Error> {
        match (damage, weapon) {
            (Some(damage), None) => Ok(Self { attacker, target, means: Means::Damage(damage) }),
            (None, Some(weapon)) => Ok(Self { attacker, target, means: Means::Weapon(weapon) }),
            (None, None) => Err("missing field `damage` or `weapon`"),
            (Some(_), Some(_)) => Err("an attack takes the field `damage` or `weapon`, not both"),
        }
    }
}

impl Attack {
    /// An attack that deals `damage` before the level gap.
    pub fn with_damage(
        attacker: impl IntoId<Character>,
        target: impl IntoId<Character>,
        damage: u32,
    ) -> Result<Self, Invalid> {
        Self::by(Means::Damage(field("damage", Points::new(damage))?), attacker, target)
    }

    /// An attack that deals the weapon's damage, and wears the weapon.
    pub fn with_weapon(
        attacker: impl IntoId<Character>,
        target: impl IntoId<Character>,
        weapon: impl IntoId<Object>,
    ) -> Result<Self, Invalid> {
        Self::by(Means::Weapon(field("weapon", weapon.into_id())?), attacker, target)
    }

    fn by(
        means: Means<Id<Object>>,
        attacker: impl IntoId<Character>,
        target: impl IntoId<Character>,
    ) -> Result<Self, Invalid> {
        Ok(Self { attacker: field("attacker", attacker.into_id())?, target: field("target", target.into_id())?, means })
    }
}

/// The states that an [`Attack`] is decided on.
#[derive(Debug)]
pub struct Scene {
    attacker: Loaded<Character>,
    target: Loaded<Character>,
    means: Means<Loaded<Object>>,
}

impl Command for Attack {
    const TYPE: &'static str = "character.attack";
    type Rules = Rules;
    type Scene = Scene;

    fn load(&self, streams: &Loader<'_>) -> Result<Scene, LoadError> {
        Ok(Scene {
            attacker: streams.get(&self.attacker)?,
            target: streams.get(&self.target)?,
            means: match &self.means {
                Means::Damage(damage) => Means::Damage(*damage),
                Means::Weapon(weapon) => Means::Weapon(streams.get(weapon)?),
            },
        })
    }

    fn decide(&self, Scene { attacker, target, means }: &Scene, _: &Context) -> Result<Changes, Refusal> {
        if attacker.id() == target.id() {
            return Err(Refusal::SelfAttack { character: attacker.id().clone() });
        }
        attacker.ensure_alive()?;
        target.ensure_living_target()?;
        if let Some(faction) = attacker.factions.shared_with(&target.factions).cloned() {
            return Err(Refusal::TargetIsAlly {
                attacker: attacker.id().clone(),
                target: target.id().clone(),
                faction,
            });
        }
        match means {
            Means::Damage(damage) => Ok(hit(attacker, target, damage.get(), None)),
            Means::Weapon(weapon) => {
                let damage = weapon.ensure_usable_weapon()?;
                let worn =
                    |object, character, health| ObjectEvent::Worn { object, character, amount: WEAR_PER_USE, health };
                let wear = weapon.loses(WEAR_PER_USE, attacker, worn);
                Ok(hit(attacker, target, damage, Some(weapon.id().clone())).and(weapon, wear))
            }
        }
    }
}

/// The damage, and then the target's death or the levels that surviving it earns.
fn hit(attacker: &Character, target: &Loaded<Character>, base_damage: u32, weapon: Option<Id<Object>>) -> Changes {
    let damage = after_level_gap(base_damage, attacker, target);
    let health = target.health.saturating_sub(damage);
    let survives = health > 0;
    let damage_survived = target.damage_survived.saturating_add(if survives { damage.into() } else { 0 });
    let damaged = CharacterEvent::Damaged {
        character: target.id().clone(),
        attacker: attacker.id.clone(),
        weapon,
        base_damage,
        damage,
        health,
        damage_survived,
    };
    let changes = Changes::to(target, [damaged]);
    if survives {
        changes.and(target, target.levels_for_damage(damage_survived))
    } else {
        changes.and(target, [CharacterEvent::Died { character: target.id().clone(), attacker: attacker.id.clone() }])
    }
}
