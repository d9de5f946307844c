use clap::Args;
use turnlog::{Error, Moment, Name, Seat, StreamId, Viewer};

use crate::{
    failure::{Failure, Outcome},
    output::{Tone, Tree},
    session::Session,
    status::Status,
};

#[derive(Debug, Args)]
pub(super) struct StreamArgs {
    /// What kind of thing it is
    #[arg(id = "stream_kind", value_name = "KIND")]
    kind: String,
    /// Its id
    id: String,
}

impl StreamArgs {
    pub(super) fn id(&self, session: &Session) -> Result<StreamId, Failure> {
        Ok(session.catalog.stream(&self.kind, &self.id)?)
    }
}

#[derive(Debug, Args)]
pub(crate) struct Show {
    #[command(flatten)]
    stream: StreamArgs,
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
        let mut request = session.open_read_only().await?.state_json(stream.clone()).seen_by(viewer);
        if let Some(moment) = self.at {
            request = request.at(moment);
        }
        let state = request.await.map_err(|error| match error {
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
