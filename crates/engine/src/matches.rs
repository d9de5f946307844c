//! Reads of matches.

use turnlog_core::{BotName, Invalid, Move, Name, Place, PlayerId, Position, Seat, StreamId};
use turnlog_runtime::{Folded, Halt, Request, Sight, Situation, States, suggestion};

use crate::{Engine, Error, states::Known};

impl Engine {
    /// The seats of a match, with the bots that the host has seated.
    pub fn places(&self, stream: &StreamId) -> Result<Vec<Place>, Error> {
        self.require_match(stream)?;
        self.registry.places(stream, &self.known(stream)?).map_err(explain)
    }

    /// How `player` may see `stream` now.
    pub fn sight(&self, stream: &StreamId, player: &PlayerId) -> Result<Sight, Error> {
        let folded = match self.state(stream, None) {
            Err(Error::NotFound(_)) => Folded::default(),
            folded => folded?,
        };
        self.registry.sight(stream, &folded, player).map_err(explain)
    }

    /// How a match stands for one of its seats, or for the public, at a position or at the head.
    pub fn situation(&self, stream: &StreamId, seat: Option<&Name>, at: Option<Position>) -> Result<Situation, Error> {
        self.require_match(stream)?;
        let folded = self.state(stream, at)?;
        let (Some(state), Some(seat)) = (self.registry.as_match(stream, &folded), seat) else {
            return self.registry.situation(stream, &folded, None).map_err(explain);
        };
        let places = state.seats().map_err(explain)?;
        let Some(place) = places.iter().find(|place| place.name() == seat) else {
            let names: Vec<_> = places.iter().map(|place| place.name().as_str()).collect();
            return Err(
                Invalid::new(format!("{stream} has no seat {seat}; {}", suggestion(seat.as_str(), &names))).into()
            );
        };
        self.registry.situation(stream, &folded, Some(place.name())).map_err(explain)
    }

    /// The situation of `seat`, if it is `bot`'s and is to move.
    pub fn turn_of(&self, bot: &BotName, seat: &Seat) -> Result<Option<Situation>, Error> {
        let (stream, known) = (seat.stream(), self.known(seat.stream())?);
        let look = || {
            let folded = known.folded(stream)?;
            let Some(state) = self.registry.as_match(stream, &folded) else { return Ok(None) };
            let is_its_own = |place: &Place| place.name() == seat.name() && place.bot() == Some(bot);
            if !self.registry.places(stream, &known)?.iter().any(is_its_own) || !state.is_up_to(seat.name())? {
                return Ok(None);
            }
            self.registry.situation(stream, &folded, Some(seat.name())).map(Some)
        };
        look().map_err(explain)
    }

    /// Checks a move as if it had been posted, with a new nonce if it takes one.
    pub fn request_for(&self, chosen: &Move) -> Result<Request, Invalid> {
        let seed = chosen.nonce_field().map(|_| self.draw_seed()).transpose().map_err(Invalid::new)?;
        self.registry.request_for(chosen, seed)
    }

    fn known(&self, stream: &StreamId) -> Result<Known, Error> {
        let reading = self.reading()?;
        Ok(Known::with_bots(&*reading, &self.registry, &[stream], reading.head()?.position())?)
    }

    fn require_match(&self, stream: &StreamId) -> Result<(), Invalid> {
        let kind = self.registry.require_kind(stream.kind())?.name;
        match self.registry.match_type(kind) {
            Some(_) => Ok(()),
            None => Err(Invalid::new(format!("a `{kind}` is no match, so it has neither seats nor moves"))),
        }
    }
}

fn explain(halt: Halt) -> Error {
    match halt {
        Halt::NotFound(stream) => Error::NotFound(stream),
        Halt::Unreadable(cause) => Error::Unreadable(cause),
        other => Error::Defect(other.to_string()),
    }
}
