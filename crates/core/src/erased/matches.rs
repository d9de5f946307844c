use std::any::Any;

use super::{AnyState, Shown, show};
use crate::{Due, Match, MatchOutcome, Moves, Name, Owned, Place, PlayerId, Seat, StreamId, Timed, Viewer};

type ViewAndMoves = (serde_json::Result<String>, Moves);

/// One type of [`Match`]. Each function gives nothing for a state of another type.
#[derive(Debug, Clone, Copy)]
pub struct MatchType {
    pub kind: &'static str,
    pub may_wait_for_host: bool,
    pub allows_spectators: bool,
    pub seats_see_whole_results: bool,
    pub seats: fn(&dyn AnyState) -> Option<Vec<Place>>,
    pub waiting_for: fn(&dyn AnyState) -> Option<Vec<Name>>,
    /// Makes the seat's view once, for its JSON and for its moves.
    pub view_and_moves: fn(&dyn AnyState, &Seat) -> Option<ViewAndMoves>,
    pub outcome: fn(&dyn AnyState) -> Option<Option<MatchOutcome>>,
}

impl MatchType {
    pub(crate) fn of<A: Match>() -> Self {
        Self {
            kind: A::KIND,
            may_wait_for_host: A::MAY_WAIT_FOR_HOST,
            allows_spectators: A::SPECTATORS,
            seats_see_whole_results: A::SEATS_SEE_WHOLE_RESULTS,
            seats: |state| typed(state).map(A::seats),
            waiting_for: |state| typed(state).map(A::waiting_for),
            view_and_moves: |state, seat| {
                let Shown { view, json } = show::<A>(typed(state)?, &Viewer::Seat(seat.clone()));
                Some((json, A::moves(&view, seat)))
            },
            outcome: |state| typed(state).map(A::outcome),
        }
    }
}

/// One type of [`Timed`] aggregate.
#[derive(Debug, Clone, Copy)]
pub struct TimerType {
    pub kind: &'static str,
    /// Gives nothing for a state of another type.
    pub due: fn(&dyn AnyState, &StreamId) -> Option<Option<Due>>,
}

impl TimerType {
    pub(crate) fn of<A: Timed>() -> Self {
        Self { kind: A::KIND, due: |state, stream| Some(typed::<A>(state)?.due(&stream.id_of()?)) }
    }
}

/// One type of [`Owned`] aggregate.
#[derive(Debug, Clone, Copy)]
pub struct OwnedType {
    pub kind: &'static str,
    /// Gives nothing for a state of another type.
    pub owner: fn(&dyn AnyState, &StreamId) -> Option<Option<PlayerId>>,
}

impl OwnedType {
    pub(crate) fn of<A: Owned>() -> Self {
        Self { kind: A::KIND, owner: |state, stream| Some(typed::<A>(state)?.owner(&stream.id_of()?)) }
    }
}

fn typed<A: 'static>(state: &dyn AnyState) -> Option<&A> {
    (state as &dyn Any).downcast_ref()
}
