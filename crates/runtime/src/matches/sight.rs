use turnlog_core::{PlayerId, Seat, StreamId, Viewer};

use crate::{Folded, Halt, Registry};

/// How a player may see a stream. The first of these that fits is theirs.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sight {
    /// As the seats that they hold at this match, of which there is at least one, in the rules' order.
    Seats(Vec<Seat>),
    /// As its [owner](turnlog_core::Owned).
    Owner,
    /// As anybody may, since the match allows [spectators](turnlog_core::Match::SPECTATORS).
    Spectator,
    /// Not at all.
    Hidden,
}

impl Sight {
    /// As whom to read the stream's state and events for them, if at all. Of several seats it is the first.
    pub fn viewer(&self) -> Option<Viewer> {
        match self {
            Self::Seats(seats) => seats.first().cloned().map(Viewer::Seat),
            Self::Owner | Self::Spectator => Some(Viewer::Public),
            Self::Hidden => None,
        }
    }
}

impl Registry {
    /// Whether a stream of this kind can have players who hold a seat at it, or own it.
    pub fn has_players(&self, kind: &str) -> bool {
        self.match_type(kind).is_some() || self.owned_type(kind).is_some()
    }

    pub fn allows_spectators(&self, kind: &str) -> bool {
        self.match_type(kind).is_some_and(|known| known.allows_spectators)
    }

    /// How `player` may see `stream`. One that does not exist is treated like a stranger's, so that nobody learns which
    /// exist.
    pub fn sight(&self, stream: &StreamId, folded: &Folded, player: &PlayerId) -> Result<Sight, Halt> {
        let places = self.as_match(stream, folded).map_or(Ok(Vec::new()), |state| state.seats())?;
        let held = places.iter().filter(|place| place.player() == Some(player));
        let seats: Vec<_> = held.map(|place| Seat::new(stream.clone(), place.name().clone())).collect();
        Ok(if !seats.is_empty() {
            Sight::Seats(seats)
        } else if self.owner(stream, folded)?.as_ref() == Some(player) {
            Sight::Owner
        } else if self.allows_spectators(stream.kind()) {
            Sight::Spectator
        } else {
            Sight::Hidden
        })
    }
}
