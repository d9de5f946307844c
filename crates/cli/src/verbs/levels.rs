use clap::{Args, ValueEnum};
use turnlog::{
    Id,
    game::Game,
    levels::{LevelKind, LevelRow},
};

use super::rows::Paging;
use crate::{
    failure::Outcome,
    output::{Grid, Text, Tone},
    session::Session,
};

#[derive(Debug, Args)]
pub(crate) struct Levels {
    /// Only this game and its survivors
    #[arg(long, value_name = "ID")]
    game: Option<Id<Game>>,
    /// Only rows of this kind
    #[arg(long, ignore_case = true)]
    kind: Option<Kind>,
    /// Only this level: a colour, or a character's number
    #[arg(long)]
    level: Option<String>,
    /// Only games that go on, and the living
    #[arg(long)]
    active: bool,
    #[command(flatten)]
    paging: Paging,
}

#[derive(Debug, Clone, Copy, ValueEnum)]
enum Kind {
    Game,
    Survivor,
    Character,
}

impl Levels {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let mut query = match self.game {
            Some(game) => LevelRow::of_game(game)?,
            None => LevelRow::highest_first(),
        };
        if let Some(kind) = self.kind {
            let kind = match kind {
                Kind::Game => LevelKind::Game,
                Kind::Survivor => LevelKind::Survivor,
                Kind::Character => LevelKind::Character,
            };
            query = query.equal("kind", kind);
        }
        if let Some(level) = self.level {
            query = query.equal("level", level.trim().to_lowercase());
        }
        if self.active {
            query = query.equal("active", true);
        }
        self.paging.list(session, query, table).await
    }
}

pub(super) fn table(rows: &[LevelRow]) -> Grid {
    Grid::new(["kind", "id", "name", "level", "state"]).with_rows(rows.iter().map(|row| {
        let state = match (row.active, row.kind) {
            (true, LevelKind::Game) => Tone::Good.of("going on"),
            (true, _) => Tone::Good.of("alive"),
            (false, LevelKind::Game) => Tone::Faint.of("ended"),
            (false, _) => Tone::Faint.of("dead"),
        };
        [Text::from(row.kind), (&row.id).into(), Tone::Strong.of(&row.name), Tone::Accent.of(row.level), state]
    }))
}
