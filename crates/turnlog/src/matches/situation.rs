use futures_util::future::BoxFuture;
use turnlog_core::erased::handles_in;

use crate::{Error, Invalid, Moment, Name, Place, PlayerId, Sight, Situation, StreamId, World};

impl World {
    /// How a [`Match`](crate::Match) stands: its view, whose move it is, its clock and its outcome, and for a
    /// [seat](SituationRequest::of) the legal moves.
    pub fn situation(&self, stream: impl Into<StreamId>) -> SituationRequest {
        SituationRequest { world: self.clone(), stream: stream.into(), seat: None, at: None }
    }

    /// How `player` may see a stream now: as which seats, as its owner, as a spectator, or not at all.
    ///
    /// A stream that does not exist is seen like a stranger's. Only a match or an [owned](crate::Owned) kind takes a read.
    pub async fn sight(&self, stream: impl Into<StreamId>, player: &PlayerId) -> Result<Sight, Error> {
        let (stream, player) = (stream.into(), player.clone());
        if !self.engine().registry().has_players(stream.kind()) {
            return Ok(Sight::Hidden);
        }
        self.read(move |engine| engine.sight(&stream, &player)).await
    }

    /// The seats of a match, with the bots that the host has [seated](crate::SeatBot).
    pub async fn seats(&self, stream: impl Into<StreamId>) -> Result<Vec<Place>, Error> {
        let stream = stream.into();
        self.read(move |engine| engine.places(&stream)).await
    }
}

/// A situation that is about to be read. Await it.
#[derive(Debug)]
#[must_use = "it does nothing until it is awaited"]
pub struct SituationRequest {
    world: World,
    stream: StreamId,
    seat: Option<Result<Name, Invalid>>,
    at: Option<Moment>,
}

impl SituationRequest {
    /// As this seat has it, and not an onlooker. It fails as invalid if the match lacks the seat.
    pub fn of(self, seat: impl AsRef<str>) -> Self {
        Self { seat: Some(Name::new(seat)), ..self }
    }

    /// As it was at a position or a time.
    pub fn at(self, moment: impl Into<Moment>) -> Self {
        Self { at: Some(moment.into()), ..self }
    }
}

impl IntoFuture for SituationRequest {
    type Output = Result<Situation, Error>;
    type IntoFuture = BoxFuture<'static, Self::Output>;

    fn into_future(self) -> Self::IntoFuture {
        let Self { world, stream, seat, at } = self;
        let read = move |engine: &turnlog_engine::Engine| {
            let at = at.map(|moment| moment.position(engine)).transpose()?;
            let situation = engine.situation(&stream, seat.transpose()?.as_ref(), at)?;
            let values = engine.personal_values(handles_in(situation.view_json().get()))?;
            Ok(situation.showing(&values))
        };
        Box::pin(async move { world.read(read).await })
    }
}
