use clap::Args;
use turnlog::{Error, HistoryLine};

use super::{paging::Paging, show::StreamArgs};
use crate::{
    failure::Outcome,
    output::{Grid, Tone, to_the_second},
    session::Session,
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
        let lines = self.paging.fetch(session, HistoryLine::of(stream.clone())).await?;
        if lines.is_empty() && self.paging.offset == 0 {
            return Err(Error::NotFound(stream).into());
        }
        self.paging.print(session, &lines, |lines| {
            Grid::new([">entry", "time", "event"]).with_rows(lines.iter().map(|line| {
                [Tone::Accent.of(line.position()), Tone::Faint.of(to_the_second(line.time())), line.text().into()]
            }))
        })
    }
}
