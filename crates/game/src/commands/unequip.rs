use super::prelude::*;
use crate::{EquipSlot, Slot};

/// Moves what a hand or the body holds to the end of the backpack.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Unequip {
    /// The game's id.
    game: Id<Game>,
    /// Whose slot it is.
    survivor: Name,
    /// The slot to empty.
    slot: EquipSlot,
}

impl Unequip {
    /// Empties `slot`.
    pub fn new(game: impl IntoId<Game>, survivor: impl AsRef<str>, slot: EquipSlot) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)?, survivor: name_in("survivor", survivor)?, slot })
    }
}

impl Command for Unequip {
    const TYPE: &'static str = "game.unequip";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        let slot = self.slot.into();
        let survivor = game.living_survivor(&self.survivor)?;
        let Some(item) = survivor.inventory.held_in(slot) else {
            return Err(Refusal::SlotEmpty { survivor: survivor.name.clone(), slot });
        };
        survivor.ensure_room(Slot::Backpack)?;
        Ok(Changes::to(game, [survivor.moves(item, slot, Slot::Backpack)]).and(game, game.resumes_clock(context)))
    }

    fn senders(&self, rules_version: u32) -> Senders {
        own_seat(&self.game, &self.survivor, rules_version)
    }
}
