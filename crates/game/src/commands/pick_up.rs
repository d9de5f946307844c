use super::prelude::*;
use crate::{
    EquipSlot, ItemKind, Slot,
    state::{Item, Survivor},
};

/// Reports that a survivor found an item. It spends no action.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "Fields")]
pub struct PickUp(Fields);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
struct Fields {
    /// The game's id.
    game: Id<Game>,
    /// Who picks it up.
    survivor: Name,
    /// The item's name.
    item: Name,
    /// Needed for an item that is neither in the catalogue nor anyone's special.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kind: Option<ItemKind>,
    /// Where it goes.
    #[serde(default)]
    slot: Slot,
    /// What makes room if the backpack is full: an item in it, or the new one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    discard: Option<Name>,
    /// Where the item named by `discard` goes instead of being lost.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    equip: Option<EquipSlot>,
}

impl TryFrom<Fields> for PickUp {
    type Error = Invalid;

    fn try_from(fields: Fields) -> Result<Self, Invalid> {
        if fields.equip.is_some() && fields.discard.is_none() {
            return Err(Invalid::new(
                "`equip` needs `discard`, which names the item to equip; to pick up straight to a hand or the body, give `slot`",
            ));
        }
        Ok(Self(fields))
    }
}

impl PickUp {
    /// Puts `item` into the backpack.
    pub fn new(game: impl IntoId<Game>, survivor: impl AsRef<str>, item: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self(Fields {
            game: game_id(game)?,
            survivor: name_in("survivor", survivor)?,
            item: name_in("item", item)?,
            kind: None,
            slot: Slot::Backpack,
            discard: None,
            equip: None,
        }))
    }

    /// Says what kind of item it is, whatever the catalogue says.
    #[must_use]
    pub fn kind(self, kind: ItemKind) -> Self {
        Self(Fields { kind: Some(kind), ..self.0 })
    }

    /// Puts it into this slot instead.
    #[must_use]
    pub fn slot(self, slot: impl Into<Slot>) -> Self {
        Self(Fields { slot: slot.into(), ..self.0 })
    }

    /// If the backpack is full, gives up `item`: the first of that name in it, else the new item.
    pub fn discard(self, item: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self(Fields { discard: Some(name_in("discard", item)?), equip: None, ..self.0 }))
    }

    /// Like [`PickUp::discard`], but `item` goes to the empty `slot` instead of being lost.
    pub fn equip(self, item: impl AsRef<str>, slot: EquipSlot) -> Result<Self, Invalid> {
        Ok(Self(Fields { equip: Some(slot), ..self.discard(item)?.0 }))
    }
}

impl Command for PickUp {
    const TYPE: &'static str = "game.pick_up";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.0.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        let Self(fields) = self;
        let survivor = game.living_survivor(&fields.survivor)?;
        let found = game.identify(&fields.item, fields.kind)?;
        if fields.slot == Slot::Backpack
            && !survivor.has_room_in_backpack()
            && let Some(discard) = &fields.discard
        {
            return Ok(Changes::to(game, make_room(survivor, &found, discard, fields.equip.map(Slot::from))?)
                .and(game, game.resumes_clock(context)));
        }
        survivor.ensure_accepts(&found, fields.slot)?;
        Ok(Changes::to(game, [survivor.acquires(&found, fields.slot)]).and(game, game.resumes_clock(context)))
    }
}

/// Of a full backpack and the item just `found`, the one called `discard` is lost or goes to the slot `equip`.
fn make_room(
    survivor: &Survivor,
    found: &Item,
    discard: &Name,
    equip: Option<Slot>,
) -> Result<Vec<GameEvent>, Refusal> {
    let packed = survivor.inventory.find(discard, Slot::Backpack);
    if packed.is_none() && found.name != *discard {
        return Err(survivor.lacks(discard, Some(Slot::Backpack)));
    }
    if let Some(slot) = equip {
        survivor.ensure_accepts(packed.unwrap_or(found), slot)?;
    }
    let stowed = || survivor.acquires(found, Slot::Backpack);
    Ok(match (packed, equip) {
        (Some(packed), None) => vec![survivor.discards(packed, Some(Slot::Backpack)), stowed()],
        (Some(packed), Some(slot)) => vec![survivor.moves(packed, Slot::Backpack, slot), stowed()],
        (None, None) => vec![survivor.discards(found, None)],
        (None, Some(slot)) => vec![survivor.acquires(found, slot)],
    })
}
