use super::prelude::*;
use crate::{EquipSlot, Slot};

/// Moves an item from the backpack to a hand or the body. An item that was in that slot is packed last.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Equip {
    /// The game's id.
    game: Id<Game>,
    /// Who carries the item.
    survivor: Name,
    /// The first item of this name in the backpack is taken.
    item: Name,
    /// Where it goes.
    slot: EquipSlot,
}

impl Equip {
    /// Puts the backpack's first `item` into `slot`.
    pub fn new(
        game: impl IntoId<Game>,
        survivor: impl AsRef<str>,
        item: impl AsRef<str>,
        slot: EquipSlot,
    ) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)?, survivor: name_in("survivor", survivor)?, item: name_in("item", item)?, slot })
    }
}

impl Command for Equip {
    const TYPE: &'static str = "game.equip";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        let slot = self.slot.into();
        let survivor = game.living_survivor(&self.survivor)?;
        let item = survivor.packed(&self.item)?;
        survivor.ensure_fits(item, slot)?;
        let swapped_out = survivor.inventory.held_in(slot).map(|held| survivor.moves(held, slot, Slot::Backpack));
        Ok(Changes::to(game, [survivor.moves(item, Slot::Backpack, slot)])
            .and(game, swapped_out)
            .and(game, game.resumes_clock(context)))
    }

    fn senders(&self, rules_version: u32) -> Senders {
        own_seat(&self.game, &self.survivor, rules_version)
    }
}
