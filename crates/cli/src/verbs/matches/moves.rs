use clap::Args;
use turnlog::{Moment, Name};

use super::board::board;
use crate::{failure::Outcome, session::Session, status::Status, verbs::show::StreamArgs};

#[derive(Debug, Args)]
pub(crate) struct Moves {
    #[command(flatten)]
    stream: StreamArgs,
    /// Whose moves [default: an onlooker, who has none]
    #[arg(long, value_name = "NAME")]
    seat: Option<Name>,
    /// As it was just after an entry, or at a time such as 2026-01-05T10:00:00Z
    #[arg(long, value_name = "POSITION|TIME")]
    at: Option<Moment>,
}

impl Moves {
    pub(crate) async fn run(self, session: &Session) -> Outcome {
        let (stream, world) = (self.stream.id(session)?, session.open_read_only().await?);
        let mut request = world.situation(stream);
        if let Some(seat) = self.seat {
            request = request.of(seat);
        }
        if let Some(moment) = self.at {
            request = request.at(moment);
        }
        let situation = request.await?;
        session.out.json(&situation);
        session.out.lines(board(&situation, world.now().await?));
        Ok(Status::Success)
    }
}
