use clap::Args;
use turnlog::{Error, HistoryLine};

use super::{rows::Paging, show::StreamArgs};
use crate::{
    failure::Outcome,
    output::{Grid, Tone, to_the_second},
    session::{Session, with_progress},
};

#[derive(Debug, Args)]
pub(crate) struct History {
    #[command(flatten)]
    stream: StreamArgs,
    #[command(flatten)]
    paging: Paging,
}

impl History {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let stream = self.stream.id(session)?;
        let (world, lines) = (session.open_existing().await?, HistoryLine::of(stream.clone()));
        if with_progress(&world, world.query(lines.clone().limit(1))).await?.is_empty() {
            return Err(Error::NotFound(stream).into());
        }
        self.paging.list_in(session, &world, world.query_json(lines), table).await
    }
}

fn table(lines: &[HistoryLine]) -> Grid {
    Grid::new([">entry", "time", "event"]).with_rows(
        lines.iter().map(|line| {
            [Tone::Accent.of(line.position()), Tone::Faint.of(to_the_second(line.time())), line.text().into()]
        }),
    )
}
