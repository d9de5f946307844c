//! What an item is, and where it may go.

use turnlog_core::Name;

use crate::{
    Game, GameEvent, ItemKind, Refusal, Slot,
    state::{Item, Survivor},
};

pub(crate) const BACKPACK_SIZE: usize = 5;

fn catalogue(item: &Name) -> Option<ItemKind> {
    match item.lowercase() {
        "sword" | "axe" | "lightning" | "lightening" | "heal" => Some(ItemKind::Weapon),
        "shield" | "leather armor" | "plate armor" => Some(ItemKind::Armor),
        "torch" => Some(ItemKind::Torch),
        "dragon's bile" | "dragon\u{2019}s bile" => Some(ItemKind::Other),
        _ => None,
    }
}

/// Whether `slot` takes an item of this kind, which may be its bearer's special.
pub(crate) fn fits(kind: ItemKind, is_special: bool, slot: Slot) -> bool {
    match slot {
        Slot::LeftHand | Slot::RightHand => matches!(kind, ItemKind::Weapon | ItemKind::Torch),
        Slot::Body => kind == ItemKind::Armor || is_special,
        Slot::Backpack => true,
    }
}

impl Game {
    pub(crate) fn identify(&self, name: &Name, given_kind: Option<ItemKind>) -> Result<Item, Refusal> {
        let kind = given_kind.or_else(|| catalogue(name)).or_else(|| self.owner_of(name).map(|_| ItemKind::Other));
        kind.map(|kind| Item { name: name.clone(), kind }).ok_or_else(|| Refusal::UnknownItem { item: name.clone() })
    }
}

impl Survivor {
    pub(crate) fn has_room_in_backpack(&self) -> bool {
        self.inventory.items_in(Slot::Backpack).count() < BACKPACK_SIZE
    }

    pub(crate) fn ensure_fits(&self, item: &Item, slot: Slot) -> Result<(), Refusal> {
        if !fits(item.kind, self.has_special(&item.name), slot) {
            return Err(Refusal::WrongSlot { item: item.name.clone(), slot });
        }
        Ok(())
    }

    pub(crate) fn ensure_room(&self, slot: Slot) -> Result<(), Refusal> {
        match (slot, self.inventory.held_in(slot)) {
            (_, None) => Ok(()),
            (Slot::Backpack, _) if self.has_room_in_backpack() => Ok(()),
            (Slot::Backpack, _) => Err(Refusal::BackpackFull { survivor: self.name.clone() }),
            (_, Some(held)) => Err(Refusal::SlotTaken { survivor: self.name.clone(), slot, item: held.name.clone() }),
        }
    }

    pub(crate) fn ensure_accepts(&self, item: &Item, slot: Slot) -> Result<(), Refusal> {
        self.ensure_fits(item, slot)?;
        self.ensure_room(slot)
    }

    /// The first item of that name in the backpack.
    pub(crate) fn packed(&self, item: &Name) -> Result<&Item, Refusal> {
        self.inventory.find(item, Slot::Backpack).ok_or_else(|| self.lacks(item, Some(Slot::Backpack)))
    }

    pub(crate) fn lacks(&self, item: &Name, slot: Option<Slot>) -> Refusal {
        Refusal::ItemNotCarried { survivor: self.name.clone(), item: item.clone(), slot }
    }

    pub(crate) fn acquires(&self, item: &Item, slot: Slot) -> GameEvent {
        GameEvent::EquipmentAcquired { survivor: self.name.clone(), item: item.name.clone(), kind: item.kind, slot }
    }

    pub(crate) fn moves(&self, item: &Item, from: Slot, to: Slot) -> GameEvent {
        GameEvent::EquipmentMoved { survivor: self.name.clone(), item: item.name.clone(), from, to }
    }

    pub(crate) fn discards(&self, item: &Item, from: Option<Slot>) -> GameEvent {
        GameEvent::EquipmentDiscarded { survivor: self.name.clone(), item: item.name.clone(), from }
    }
}
