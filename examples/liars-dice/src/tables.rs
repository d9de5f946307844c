//! The read models, which every player may query.

use serde::{Deserialize, Serialize};
use turnlog::{Column, Name, Order, Personal, Plan, Projection, Readers, Row, Table, Timestamp};

use crate::{
    player::{Player, PlayerEvent},
    room::{Room, RoomEvent},
};

/// A room to join or to watch. Its row goes when the match is over, so the table stays small.
#[derive(Debug, Serialize, Deserialize)]
pub struct Listing {
    pub room: String,
    pub opened: Timestamp,
    pub started: bool,
    pub size: u32,
    pub players: u32,
    pub dice: u32,
    pub fee: u32,
}

impl Row for Listing {
    const TABLE: Table = Table::new(
        "lobby",
        &[
            Column::text("room").key(),
            Column::text("opened"),
            Column::boolean("started"),
            Column::integer("size"),
            Column::integer("players"),
            Column::integer("dice"),
            Column::integer("fee"),
        ],
    )
    .indexed_by(&[&[Order::ascending("started"), Order::descending("opened")]]);
}

pub struct Lobby;

impl Projection for Lobby {
    const NAME: &'static str = "lobby";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Listing>().grant::<Listing>(Readers::Everybody).on::<Room>(|event, recorded, rows| {
            let (room, opened) = (recorded.stream().id(), recorded.time());
            match *event {
                RoomEvent::Opened { size, dice, fee, .. } => {
                    rows.put(&Listing { room: room.to_owned(), opened, started: false, size, players: 0, dice, fee })
                }
                RoomEvent::Joined { .. } => rows.update(room, |listing: &mut Listing| listing.players += 1),
                RoomEvent::Left { .. } => rows.update(room, |listing: &mut Listing| listing.players -= 1),
                RoomEvent::Started { .. } => rows.update(room, |listing: &mut Listing| listing.started = true),
                RoomEvent::Settled { .. } | RoomEvent::Cancelled => rows.delete::<Listing>(room),
                _ => Ok(()),
            }
        });
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Rating {
    pub player: String,
    pub name: Personal<Name>,
    pub rating: i32,
}

impl Row for Rating {
    // The index is what lets a player page through the table, and ask for their rank.
    const TABLE: Table =
        Table::new("ratings", &[Column::text("player").key(), Column::text("name"), Column::integer("rating")])
            .indexed_by(&[&[Order::descending("rating")]]);
}

pub struct Ratings;

impl Projection for Ratings {
    const NAME: &'static str = "ratings";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Rating>().grant::<Rating>(Readers::Everybody).on::<Player>(|event, recorded, rows| {
            let player = recorded.stream().id();
            match event {
                PlayerEvent::Registered { name, rating, .. } => {
                    rows.put(&Rating { player: player.to_owned(), name: name.clone(), rating: *rating })
                }
                PlayerEvent::Rated { change, .. } => rows.update(player, |row: &mut Rating| row.rating += change),
                _ => Ok(()),
            }
        });
    }
}
