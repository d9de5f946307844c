use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_core::{Column, IntoId, Invalid, Order, Query, Row, Table};
use turnlog_game::Game;

use crate::LevelValue;

/// Whose level a [`LevelRow`] gives. It displays as it stands in JSON, such as `survivor`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LevelKind {
    /// A game's.
    Game,
    /// A survivor's.
    Survivor,
    /// A character's.
    Character,
}

impl fmt::Display for LevelKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Game => "game",
            Self::Survivor => "survivor",
            Self::Character => "character",
        })
    }
}

/// The level of one game, survivor or character: a row of the table `view_levels`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct LevelRow {
    /// Whose level it is.
    pub kind: LevelKind,
    /// The id of the game or the character. A survivor has its game's.
    pub id: String,
    /// The survivor's name. Games and characters go by their ids.
    pub name: String,
    /// The level.
    pub level: LevelValue,
    /// False once the game has ended, or the survivor or character is dead.
    pub active: bool,
    /// The level as a number to order by: 1 for blue to 4 for red, or a character's own.
    pub rank: u32,
}

const HIGHEST_FIRST: Order = Order::descending("rank");

impl Row for LevelRow {
    const TABLE: Table = Table::new(
        "levels",
        &[
            Column::text("kind").key(),
            Column::text("id").key(),
            Column::text("name").key(),
            Column::text("level"),
            Column::boolean("active"),
            Column::integer("rank"),
        ],
    )
    .indexed_by(&[
        &[HIGHEST_FIRST],
        &[Order::ascending("id"), HIGHEST_FIRST],
        &[Order::ascending("kind"), HIGHEST_FIRST],
    ]);
}

impl LevelRow {
    /// Every row, highest level first. Equal ones come in the order of kind, id and name.
    pub fn highest_first() -> Query<Self> {
        Query::all().descending("rank")
    }

    /// One game and its survivors, highest level first.
    pub fn of_game(game: impl IntoId<Game>) -> Result<Query<Self>, Invalid> {
        // A character may have the same id as the game.
        Ok(Self::highest_first().equal("id", game.into_id()?).not_equal("kind", LevelKind::Character))
    }

    /// All games, all survivors or all characters, highest level first.
    pub fn of_kind(kind: LevelKind) -> Query<Self> {
        Self::highest_first().equal("kind", kind)
    }

    pub(crate) fn new(kind: LevelKind, id: &str, name: &str, level: LevelValue, active: bool) -> Self {
        Self { kind, id: id.to_owned(), name: name.to_owned(), level, active, rank: level.rank() }
    }
}
