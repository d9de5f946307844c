use clap::Args;
use turnlog::{Id, Name, Query, character::Character, factions::Membership};

use super::rows::Paging;
use crate::{
    failure::Outcome,
    output::{Grid, Tone},
    session::Session,
};

#[derive(Debug, Args)]
pub(crate) struct Factions {
    /// Only the members of this faction
    #[arg(long, value_name = "NAME")]
    faction: Option<Name>,
    /// Only the factions of this character
    #[arg(long, value_name = "ID")]
    character: Option<Id<Character>>,
    #[command(flatten)]
    paging: Paging,
}

impl Factions {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let query = match (self.faction, self.character) {
            (Some(faction), Some(character)) => Membership::of_faction(faction)?.equal("character", character),
            (Some(faction), None) => Membership::of_faction(faction)?,
            (None, Some(character)) => Membership::of_character(character)?,
            (None, None) => Query::all(),
        };
        self.paging.list(session, query, table).await
    }
}

fn table(rows: &[Membership]) -> Grid {
    let cells =
        |row: &Membership| [Tone::Strong.of(row.faction()), row.character().into(), Tone::Accent.of(row.position())];
    Grid::new(["faction", "character", ">joined in entry"]).with_rows(rows.iter().map(cells))
}
