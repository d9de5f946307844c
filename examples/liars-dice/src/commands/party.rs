use std::collections::BTreeMap;

use turnlog::{Changes, Id, LoadError, Loaded, Loader, Name};

use crate::{
    player::{Player, PlayerEvent},
    room::Room,
};

/// A room with the accounts of its players, by their seats. One command changes them all, or none.
pub struct Party {
    pub room: Loaded<Room>,
    pub accounts: BTreeMap<Name, Loaded<Player>>,
}

impl Party {
    pub fn load(streams: &Loader<'_>, room: &Id<Room>) -> Result<Self, LoadError> {
        let (room, mut accounts) = (streams.get(room)?, BTreeMap::new());
        for cup in &room.cups {
            if let Some(player) = &cup.player {
                accounts.insert(cup.seat.clone(), streams.get(&Id::of_player(player))?);
            }
        }
        Ok(Self { room, accounts })
    }

    pub fn refund(&self, account: &Loaded<Player>) -> Changes {
        Changes::to(account, [PlayerEvent::Refunded { room: self.room.id().clone(), coins: self.room.fee }])
    }
}
