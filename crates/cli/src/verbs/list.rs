use clap::Args;
use turnlog::StreamSummary;

use super::paging::PageSize;
use crate::{
    failure::Outcome,
    output::{Grid, Tone, to_the_second},
    session::{Session, shell_word},
};

#[derive(Debug, Args)]
pub(crate) struct List {
    /// What kind of thing to list
    #[arg(id = "stream_kind", value_name = "KIND")]
    kind: String,
    /// Only ids that hold this text, in any letter case
    #[arg(long, value_name = "TEXT")]
    containing: Option<String>,
    /// Only ids after this one, such as the last of the page before
    #[arg(long, value_name = "ID")]
    after: Option<String>,
    #[command(flatten)]
    limit: PageSize,
}

impl List {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let streams = (session.open_read_only().await?.list(&self.kind))
            .containing(self.containing.unwrap_or_default())
            .after(self.after.unwrap_or_default())
            .limit(self.limit.to_fetch(session))
            .await?;
        self.limit.print(session, &streams, table, |shown| {
            format!("--after {}", shell_word(shown.last().map_or("", |last| &last.id)))
        })
    }
}

fn table(streams: &[StreamSummary]) -> Grid {
    Grid::new(["id", ">version", ">last entry", "last active"]).with_rows(streams.iter().map(|stream| {
        let time = Tone::Faint.of(to_the_second(stream.time));
        [Tone::Strong.of(&stream.id), stream.version.into(), Tone::Accent.of(stream.position), time]
    }))
}
