use turnlog_runtime::{Holding, Registry};

use crate::{Name, PlayerId, Seat, StreamId};

/// What one reader has asked for.
#[derive(Debug, Default)]
pub(super) struct Interest {
    pub(super) player: Option<PlayerId>,
    pub(super) seats: Vec<Seat>,
    pub(super) watched: Vec<StreamId>,
    pub(super) overseen: Vec<StreamId>,
}

impl Interest {
    /// The streams that it has asked for by name.
    pub(super) fn named(&self) -> impl Iterator<Item = &StreamId> {
        self.seats.iter().map(Seat::stream).chain(&self.watched).chain(&self.overseen)
    }

    /// Whether it goes on following `stream`, which has these holdings. A player's finished match is let go.
    pub(super) fn follows(&self, stream: &StreamId, holdings: &[Holding]) -> bool {
        self.named().any(|named| named == stream) || self.own(holdings).any(|holding| holding.ended.is_none())
    }

    /// The seats from which it sees `stream`. `None` stands for the public's view, which only those get who have no seat.
    pub(super) fn seats_at(&self, stream: &StreamId, holdings: &[Holding], registry: &Registry) -> Vec<Option<Name>> {
        let mut seats: Vec<_> = self.own(holdings).filter_map(|holding| holding.seat.clone()).collect();
        for seat in self.seats.iter().filter(|seat| seat.stream() == stream) {
            if !seats.contains(seat.name()) {
                seats.push(seat.name().clone());
            }
        }
        if !seats.is_empty() {
            return seats.into_iter().map(Some).collect();
        }
        let is_owner = self.own(holdings).next().is_some();
        let is_spectator = self.watched.contains(stream) && registry.allows_spectators(stream.kind());
        if is_owner || is_spectator || self.overseen.contains(stream) { vec![None] } else { Vec::new() }
    }

    fn own<'a>(&'a self, holdings: &'a [Holding]) -> impl Iterator<Item = &'a Holding> {
        holdings.iter().filter(|holding| self.player.as_ref() == Some(&holding.player))
    }
}
