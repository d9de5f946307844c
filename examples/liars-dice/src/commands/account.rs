use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{
    Bounded, Changes, Command, Context, Id, LoadError, Loaded, Loader, Name, Personal, PlayerId, Senders, Vacant,
};

use crate::{
    player::{Player, PlayerEvent},
    rules::{LiarsDice, Refusal, STARTING_COINS, STARTING_RATING, SUPPORT},
};

/// Opens an account for somebody who has signed in.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Register {
    pub player: PlayerId,
    pub name: Personal<Name>,
}

impl Command for Register {
    const TYPE: &'static str = "player.register";
    type Rules = LiarsDice;
    type Scene = Vacant<Player>;

    fn senders(&self, _: u32) -> Senders {
        Senders::player(&self.player)
    }

    fn whose(&self) -> Option<PlayerId> {
        Some(self.player.clone())
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.vacant(&Id::of_player(&self.player))
    }

    fn decide(&self, account: &Self::Scene, _: &Context) -> Result<Changes, Refusal> {
        let name = self.name.clone();
        Ok(Changes::to(account, [PlayerEvent::Registered { name, coins: STARTING_COINS, rating: STARTING_RATING }]))
    }
}

/// Gives a player coins back after a complaint. The reason is about them, so it is forgotten with them.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Refund {
    pub player: PlayerId,
    pub coins: Bounded<1, 1000>,
    pub reason: Personal<String>,
}

impl Command for Refund {
    const TYPE: &'static str = "player.refund";
    type Rules = LiarsDice;
    type Scene = Loaded<Player>;

    fn senders(&self, _: u32) -> Senders {
        Senders::role(SUPPORT)
    }

    fn whose(&self) -> Option<PlayerId> {
        Some(self.player.clone())
    }

    fn load(&self, streams: &Loader<'_>) -> Result<Self::Scene, LoadError> {
        streams.get(&Id::of_player(&self.player))
    }

    fn decide(&self, account: &Self::Scene, context: &Context) -> Result<Changes, Refusal> {
        if context.caller().player() == Some(&self.player) {
            return Err(Refusal::OwnAccount);
        }
        Ok(Changes::to(account, [PlayerEvent::Compensated { coins: self.coins.get(), reason: self.reason.clone() }]))
    }
}
