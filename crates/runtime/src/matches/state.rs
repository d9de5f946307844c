//! Asks a game's own code about one aggregate.

use turnlog_core::{Due, MatchOutcome, Moves, Name, Place, PlayerId, Seat, StreamId, erased::MatchType};

use super::bots;
use crate::{AnyState, Folded, Halt, Registry, States, contain};

/// One match as it stands. A panic in its rules is a [`Halt::Bug`].
#[derive(Clone, Copy)]
pub struct MatchState<'a> {
    pub stream: &'a StreamId,
    pub match_type: &'a MatchType,
    state: &'a dyn AnyState,
}

impl MatchState<'_> {
    /// As the rules give them, without the bots that the host has seated.
    pub fn seats(&self) -> Result<Vec<Place>, Halt> {
        ask(self.stream, "seats", || (self.match_type.seats)(self.state))
    }

    pub fn outcome(&self) -> Result<Option<MatchOutcome>, Halt> {
        ask(self.stream, "outcome", || (self.match_type.outcome)(self.state))
    }

    /// Nobody, once it is over.
    pub fn waiting_for(&self) -> Result<Vec<Name>, Halt> {
        if self.outcome()?.is_some() {
            return Ok(Vec::new());
        }
        ask(self.stream, "waiting_for", || (self.match_type.waiting_for)(self.state))
    }

    /// None, once it is over.
    pub fn moves(&self, seat: &Name) -> Result<Moves, Halt> {
        if self.outcome()?.is_some() {
            return Ok(Moves::none());
        }
        Ok(self.view_and_moves(seat)?.1)
    }

    /// For a match that is running. The view is JSON.
    pub(super) fn view_and_moves(&self, seat: &Name) -> Result<(serde_json::Result<String>, Moves), Halt> {
        let seat = Seat::new(self.stream.clone(), seat.clone());
        ask(self.stream, "moves", || (self.match_type.view_and_moves)(self.state, &seat))
    }

    /// Whether a bot at `seat` would move now: the seat is waited for, or nobody is, and it need not concede.
    pub fn is_up_to(&self, seat: &Name) -> Result<bool, Halt> {
        let waiting_for = self.waiting_for()?;
        if !waiting_for.is_empty() && !waiting_for.contains(seat) {
            return Ok(false);
        }
        let moves = self.moves(seat)?;
        Ok(moves.playing_on().next().is_some() || (!moves.is_complete() && !waiting_for.is_empty()))
    }
}

impl std::fmt::Debug for MatchState<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "MatchState({})", self.stream)
    }
}

impl Registry {
    /// Nothing if `stream` is no match, or does not exist.
    pub fn as_match<'a>(&'a self, stream: &'a StreamId, folded: &'a Folded) -> Option<MatchState<'a>> {
        Some(MatchState { stream, match_type: self.match_type(stream.kind())?, state: folded.state.as_deref()? })
    }

    /// The seats of a match, with the bots that the host has seated. Any other aggregate has none.
    pub fn places(&self, stream: &StreamId, states: &dyn States) -> Result<Vec<Place>, Halt> {
        let places = self.own_places(stream, states)?;
        if places.is_empty() { Ok(places) } else { bots::seat_them(stream, places, states) }
    }

    /// Like [`Registry::places`], without the host's bots, which spares loading them.
    pub(crate) fn own_places(&self, stream: &StreamId, states: &dyn States) -> Result<Vec<Place>, Halt> {
        let folded = states.folded(stream)?;
        if folded.state.is_none() {
            return Err(Halt::NotFound(stream.clone()));
        }
        self.as_match(stream, &folded).map_or(Ok(Vec::new()), |state| state.seats())
    }

    /// The aggregate's timer, if it has one running.
    pub fn due(&self, stream: &StreamId, folded: &Folded) -> Result<Option<Due>, Halt> {
        match (self.timer_type(stream.kind()), folded.state.as_deref()) {
            (Some(timer), Some(state)) => ask(stream, "due", || (timer.due)(state, stream)),
            _ => Ok(None),
        }
    }

    /// The player whose own the aggregate is.
    pub fn owner(&self, stream: &StreamId, folded: &Folded) -> Result<Option<PlayerId>, Halt> {
        match (self.owned_type(stream.kind()), folded.state.as_deref()) {
            (Some(owned), Some(state)) => ask(stream, "owner", || (owned.owner)(state, stream)),
            _ => Ok(None),
        }
    }
}

fn ask<T>(stream: &StreamId, method: &str, call: impl FnOnce() -> Option<T>) -> Result<T, Halt> {
    let kind = stream.kind();
    match contain(call) {
        Ok(Some(answer)) => Ok(answer),
        Ok(None) => Err(Halt::Bug(format!("two types are registered as `{kind}`"))),
        Err(panic) => Err(Halt::Bug(format!("`{method}` of a `{kind}` failed: {panic}"))),
    }
}
