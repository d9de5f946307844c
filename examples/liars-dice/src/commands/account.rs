use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{Changes, Command, Context, Id, LoadError, Loader, Name, PlayerId, Senders, Vacant};

use crate::{
    player::{Player, PlayerEvent},
    rules::{LiarsDice, Refusal, STARTING_COINS, STARTING_RATING},
};

/// Opens an account for somebody who has signed in.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Register {
    pub player: PlayerId,
    pub name: Name,
}

impl Command for Register {
    const TYPE: &'static str = "player.register";
    type Rules = LiarsDice;
    type Scene = Vacant<Player>;

    fn senders(&self, _: u32) -> Senders {
        Senders::player(&self.player)
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&Id::of_player(&self.player))
    }

    fn decide(&self, account: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        let name = self.name.clone();
        Ok(Changes::to(account, [PlayerEvent::Registered { name, coins: STARTING_COINS, rating: STARTING_RATING }]))
    }
}
