//! The read model of who is in which faction.
//!
//! ```
//! use turnlog_character::{Create, Join, Rules};
//! use turnlog_factions::{Factions, Membership};
//!
//! let mut world = turnlog_testkit::Scenario::new::<Rules>();
//! world.given(Create::new("ann")?).given(Join::new("ann", "Reds")?);
//!
//! let rows = world.project::<Factions>().rows::<Membership>();
//! assert_eq!((rows[0].character().as_str(), rows[0].faction().as_str()), ("ann", "Reds"));
//! # Ok::<(), turnlog_core::Invalid>(())
//! ```

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use turnlog_character::{Character, CharacterEvent};
use turnlog_core::{
    Column, Id, IntoId, Invalid, Name, Order, Plan, Position, Projection, ProjectionError, Query, Recorded, Row, Rows,
    Table,
};

/// The projection that keeps a [`Membership`] for each faction that a character is in. The dead stay members.
#[derive(Debug, Clone, Copy)]
pub struct Factions;

impl Projection for Factions {
    const NAME: &'static str = "factions";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table_with_schema::<Membership>().on_only::<Character>(&["joined", "left"], follow);
    }
}

fn follow(event: &CharacterEvent, recorded: &Recorded, rows: &mut Rows<'_>) -> Result<(), ProjectionError> {
    match event {
        CharacterEvent::Joined { character, faction, .. } => rows.put(&Membership {
            faction_key: faction.lowercase().to_owned(),
            character: character.clone(),
            faction: faction.clone(),
            position: recorded.position(),
        }),
        CharacterEvent::Left { character, faction, .. } => rows.delete::<Membership>((faction.lowercase(), character)),
        _ => Ok(()),
    }
}

/// One character's place in one faction: a row of `view_factions`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Membership {
    /// The faction's name in lower case, by which factions are told apart.
    faction_key: String,
    /// The member.
    character: Id<Character>,
    /// The faction, spelled as when this character first joined it.
    faction: Name,
    /// The entry in which the character last joined it.
    position: Position,
}

impl Row for Membership {
    const TABLE: Table = Table::new(
        "factions",
        &[
            Column::text("faction_key").key(),
            Column::text("character").key(),
            Column::text("faction"),
            Column::integer("position"),
        ],
    )
    .indexed_by(&[&[Order::ascending("character"), Order::ascending("position")]]);
}

impl Membership {
    /// The members of `faction`, in whatever letter case they spell it, in the order of their ids.
    pub fn of_faction(faction: impl AsRef<str>) -> Result<Query<Self>, Invalid> {
        Ok(Query::all().equal("faction_key", Name::new(faction)?.lowercase()))
    }

    /// The factions that `character` is in, in joining order.
    pub fn of_character(character: impl IntoId<Character>) -> Result<Query<Self>, Invalid> {
        Ok(Query::all().equal("character", character.into_id()?).ascending("position"))
    }

    /// The member.
    pub fn character(&self) -> &Id<Character> {
        &self.character
    }

    /// The faction, spelled as when this character first joined it.
    pub fn faction(&self) -> &Name {
        &self.faction
    }

    /// The entry in which the character last joined it.
    pub fn position(&self) -> Position {
        self.position
    }
}
