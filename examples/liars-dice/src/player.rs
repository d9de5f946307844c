//! A player's account: a name, a wallet and a rating. Its id is the player's.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog::{Aggregate, Event, Id, Impossible, Name, Owned, Personal, PlayerId, Viewer};

use crate::room::Room;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PlayerEvent {
    Registered { name: Personal<Name>, coins: u32, rating: i32 },
    FeePaid { room: Id<Room>, coins: u32 },
    Refunded { room: Id<Room>, coins: u32 },
    Compensated { coins: u32, reason: Personal<String> },
    PaidOut { room: Id<Room>, coins: u32 },
    Rated { room: Id<Room>, change: i32 },
}

impl Event for PlayerEvent {
    fn describe(&self) -> String {
        match self {
            Self::Registered { name, coins, .. } => format!("{name} registered, with {coins} coins"),
            Self::FeePaid { room, coins } => format!("Paid {coins} coins for a seat in {room}"),
            Self::Refunded { room, coins } => format!("Got {coins} coins back from {room}"),
            Self::Compensated { coins, reason } => format!("Got {coins} coins back from support: {reason}"),
            Self::PaidOut { room, coins } => format!("Won {coins} coins in {room}"),
            Self::Rated { room, change } => format!("The rating moved by {change:+} after {room}"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Player {
    pub name: Personal<Name>,
    pub coins: u32,
    pub rating: i32,
}

impl Aggregate for Player {
    const KIND: &'static str = "player";
    type Event = PlayerEvent;
    type View = Self;

    fn begin(event: &PlayerEvent) -> Result<Self, Impossible> {
        let PlayerEvent::Registered { name, coins, rating } = event else {
            return Err(Impossible::new("the player is not registered"));
        };
        Ok(Self { name: name.clone(), coins: *coins, rating: *rating })
    }

    fn evolve(&mut self, event: &PlayerEvent) -> Result<(), Impossible> {
        match event {
            PlayerEvent::Registered { .. } => return Err(Impossible::new("the player is registered already")),
            PlayerEvent::FeePaid { coins, .. } => self.coins -= coins,
            PlayerEvent::Refunded { coins, .. }
            | PlayerEvent::Compensated { coins, .. }
            | PlayerEvent::PaidOut { coins, .. } => self.coins += coins,
            PlayerEvent::Rated { change, .. } => self.rating += change,
        }
        Ok(())
    }

    fn view(&self, _: &Viewer) -> Self {
        self.clone()
    }
}

impl Owned for Player {
    fn owner(&self, id: &Id<Self>) -> Option<PlayerId> {
        id.as_str().parse().ok()
    }
}
