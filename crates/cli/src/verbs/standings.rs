use clap::Args;
use turnlog::{
    Id, Name,
    duel::{Side, Troop},
    standings::{Standing, WaitingDuel},
};

use super::rows::{Paging, print_rank};
use crate::{
    failure::Outcome,
    output::{Grid, Text, Tone, to_the_second},
    session::Session,
};

#[derive(Debug, Args)]
pub(crate) struct Standings {
    /// Only the troops of this force
    #[arg(long, value_name = "NAME")]
    force: Option<Name>,
    /// Only this troop
    #[arg(long, value_name = "ID")]
    troop: Option<Id<Troop>>,
    /// Print where this troop stands: among all, or within --force
    #[arg(long, value_name = "ID", conflicts_with_all = ["troop", "waiting", "count", "cursor", "offset"])]
    rank: Option<Id<Troop>>,
    /// List the duels that wait for a player instead, with their deadlines
    #[arg(long, conflicts_with_all = ["force", "troop"])]
    waiting: bool,
    #[command(flatten)]
    paging: Paging,
}

impl Standings {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        if self.waiting {
            return self.paging.list(session, WaitingDuel::longest_first(), waiting_table).await;
        }
        let mut query = self.force.as_ref().map_or_else(Standing::best_first, Standing::of_force);
        if let Some(troop) = &self.troop {
            query = query.equal("troop", troop);
        }
        let Some(troop) = self.rank else { return self.paging.list(session, query, table).await };
        let world = session.open_existing().await?;
        print_rank(session, &world, world.query_json(query), &[("troop", &troop.to_string())], table).await
    }
}

fn table(rows: &[Standing]) -> Grid {
    Grid::new(["troop", "force", ">wins", ">losses", ">draws", ">captures", ""]).with_rows(rows.iter().map(|row| {
        let tallies = [row.wins(), row.losses(), row.draws(), row.captures()].map(Text::from);
        let fate = row.is_eliminated().then(|| Tone::Faint.of("eliminated"));
        [Tone::Strong.of(row.troop()), row.force().into()].into_iter().chain(tallies).chain(fate)
    }))
}

fn waiting_table(rows: &[WaitingDuel]) -> Grid {
    Grid::new(["duel", ">turn", "waiting for", "since", "deadline"]).with_rows(rows.iter().map(|row| {
        let troop = |side: Side| format!("{} ({side})", row.troop(side));
        let troops: Vec<_> = row.waiting_for().into_iter().map(troop).collect();
        let since = Tone::Faint.of(to_the_second(row.since()));
        let deadline = row.deadline().map_or_else(|| Tone::Faint.of("-"), |time| Tone::Warning.of(to_the_second(time)));
        [Tone::Strong.of(row.duel()), row.turn().into(), troops.join(", ").into(), since, deadline]
    }))
}
