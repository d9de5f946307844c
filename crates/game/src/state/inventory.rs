use serde::{Deserialize, Serialize};
use turnlog_core::{Impossible, Name};

use crate::{ItemKind, Slot};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Item {
    pub(crate) name: Name,
    pub(crate) kind: ItemKind,
}

/// What a survivor carries, in the order in which the items entered their slots.
///
/// It is one list, not a field for each slot, because between the two events of a swap one slot holds both items.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Inventory(Vec<(Slot, Item)>);

impl Inventory {
    pub(crate) fn items_in(&self, slot: Slot) -> impl Iterator<Item = &Item> {
        self.0.iter().filter(move |(place, _)| *place == slot).map(|(_, item)| item)
    }

    /// What a hand or the body holds.
    pub(crate) fn held_in(&self, slot: Slot) -> Option<&Item> {
        self.items_in(slot).next()
    }

    /// The first item of that name in `slot`.
    pub(crate) fn find(&self, name: &Name, slot: Slot) -> Option<&Item> {
        self.items_in(slot).find(|item| item.name == *name)
    }

    pub(super) fn put(&mut self, item: Item, slot: Slot) {
        self.0.push((slot, item));
    }

    pub(super) fn take(&mut self, name: &Name, slot: Slot) -> Result<Item, Impossible> {
        let index = self.0.iter().position(|(place, item)| *place == slot && item.name == *name);
        let index = index.ok_or_else(|| Impossible::new(format!("the {slot} holds no {name}")))?;
        Ok(self.0.remove(index).1)
    }
}
