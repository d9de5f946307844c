use super::prelude::*;
use crate::Slot;

const SEARCH_ORDER: [Slot; 4] = [Slot::Backpack, Slot::LeftHand, Slot::RightHand, Slot::Body];

/// Gives up an item for good.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Discard {
    /// The game's id.
    game: Id<Game>,
    /// Who gives it up.
    survivor: Name,
    /// The first item of this name goes, looking in the backpack, the left hand, the right hand, then the body.
    item: Name,
}

impl Discard {
    /// Gives up the first `item` in the backpack, the left hand, the right hand or the body.
    pub fn new(game: impl IntoId<Game>, survivor: impl AsRef<str>, item: impl AsRef<str>) -> Result<Self, Invalid> {
        Ok(Self { game: game_id(game)?, survivor: name_in("survivor", survivor)?, item: name_in("item", item)? })
    }
}

impl Command for Discard {
    const TYPE: &'static str = "game.discard";
    type Rules = Rules;
    type Scene = Loaded<Game>;

    fn load(&self, streams: &Loader<'_>) -> Result<Loaded<Game>, LoadError> {
        streams.get(&self.game)
    }

    fn decide(&self, game: &Loaded<Game>, context: &Context) -> Result<Changes, Refusal> {
        let survivor = game.living_survivor(&self.survivor)?;
        let found = SEARCH_ORDER.into_iter().find_map(|slot| Some((slot, survivor.inventory.find(&self.item, slot)?)));
        let (slot, item) = found.ok_or_else(|| survivor.lacks(&self.item, None))?;
        Ok(Changes::to(game, [survivor.discards(item, Some(slot))]).and(game, game.resumes_clock(context)))
    }

    fn senders(&self, rules_version: u32) -> Senders {
        own_seat(&self.game, &self.survivor, rules_version)
    }
}
