//! What each player holds: seats at matches, and streams of their own.

use turnlog_core::{Name, PlayerId, Position, StreamId};

use crate::{Folded, Halt, Registry};

/// One row of the roster, the index by which a player's streams are found. It follows from its stream's state.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Holding {
    pub player: PlayerId,
    pub stream: StreamId,
    /// Nothing if the player owns the stream.
    pub seat: Option<Name>,
    /// The last entry of a match that is over.
    pub ended: Option<Position>,
}

/// Where a holding stands among its player's: first their own streams, then their seats at running matches, then those at
/// finished ones, the latest first.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RosterKey {
    pub order: u64,
    pub stream: String,
    pub seat: String,
}

impl RosterKey {
    pub const OWNED: u64 = 0;
    pub const RUNNING: u64 = 1;
    /// The greatest that a store can hold. A finished match has this, less its last entry's position.
    pub const LAST: u64 = i64::MAX.cast_unsigned();

    /// Before all holdings of this order.
    pub fn before(order: u64) -> Self {
        Self { order, ..Self::default() }
    }

    /// The reverse of [`Holding::order`].
    pub fn ended(order: u64) -> Option<Position> {
        (order > Self::RUNNING).then(|| Self::LAST.saturating_sub(order).into())
    }
}

impl Holding {
    pub fn order(&self) -> u64 {
        match (&self.seat, self.ended) {
            (None, _) => RosterKey::OWNED,
            (Some(_), None) => RosterKey::RUNNING,
            (Some(_), Some(position)) => RosterKey::LAST.saturating_sub(position.get()),
        }
    }

    pub fn seat_text(&self) -> &str {
        self.seat.as_ref().map_or("", Name::as_str)
    }

    pub fn key(&self) -> RosterKey {
        RosterKey { order: self.order(), stream: self.stream.as_str().to_owned(), seat: self.seat_text().to_owned() }
    }
}

impl Registry {
    /// The holdings of one stream: its owner's, and then those of its seats by their names.
    pub fn holdings(&self, stream: &StreamId, folded: &Folded) -> Result<Vec<Holding>, Halt> {
        let holding = |player, seat, ended| Holding { player, stream: stream.clone(), seat, ended };
        let mut holdings = Vec::from_iter(self.owner(stream, folded)?.map(|owner| holding(owner, None, None)));
        let Some(state) = self.as_match(stream, folded) else { return Ok(holdings) };
        let mut places = state.seats()?;
        places.retain(|place| place.player().is_some());
        if places.is_empty() {
            return Ok(holdings);
        }
        // The store tells rows apart by their seat.
        places.sort_by(|one, other| one.name().cmp(other.name()));
        places.dedup_by(|one, other| one.name() == other.name());
        let ended = state.outcome()?.map(|_| folded.position);
        for place in places {
            if let Some(player) = place.player() {
                holdings.push(holding(player.clone(), Some(place.name().clone()), ended));
            }
        }
        Ok(holdings)
    }
}
