use clap::Args;
use turnlog::{Error, Moment, Name, Seat, StreamId, Viewer};

use crate::{
    failure::{Failure, Outcome, Status},
    output::{Tone, Tree},
    session::Session,
};

#[derive(Debug, Args)]
pub(super) struct Stream {
    /// What kind of thing it is
    #[arg(id = "stream_kind", value_name = "KIND")]
    kind: String,
    /// Its id
    id: String,
}

impl Stream {
    pub(super) fn id(&self, session: &Session) -> Result<StreamId, Failure> {
        Ok(session.catalog.stream(&self.kind, &self.id)?)
    }
}

#[derive(Debug, Args)]
pub(crate) struct Show {
    #[command(flatten)]
    stream: Stream,
    /// As it was just after an entry, or at a time such as 2026-01-05T10:00:00Z
    #[arg(long, value_name = "POSITION|TIME")]
    at: Option<Moment>,
    /// With the secrets that this player may see
    #[arg(long, value_name = "NAME")]
    seat: Option<Name>,
    /// With the secrets that the operator may see
    #[arg(long, conflicts_with = "seat")]
    operator: bool,
}

impl Show {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let stream = self.stream.id(session)?;
        let viewer = match self.seat {
            Some(name) => Viewer::Seat(Seat::new(stream.clone(), name)),
            None if self.operator => Viewer::Operator,
            None => Viewer::Public,
        };
        let request = session.open_read_only().await?.state_json(stream.clone()).seen_by(viewer);
        let state = self.at.into_iter().fold(request, |request, moment| request.at(moment)).await;
        let state = state.map_err(|error| match error {
            Error::NotFound(_) if self.at.is_some() => Failure::from(error).hint("it may have been created after --at"),
            other => other.into(),
        })?;

        let age = format!("  version {}, last changed at position {}", state.version(), state.position());
        session.out.json(&state);
        session.out.line(Tone::Strong.of(stream) + Tone::Faint.of(age));
        session.out.lines(Tree::of(&state).outline());
        Ok(Status::Success)
    }
}
