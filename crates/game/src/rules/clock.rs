//! When a turn ends by itself.

use std::time::Duration;

use turnlog_core::{Context, Timestamp};

use crate::{Game, GameEvent};

/// After this many turns in which nothing happens, turns stop ending by themselves. Otherwise a game that everybody has
/// left would add to the log for ever.
const QUIET_TURNS_BEFORE_REST: u64 = 10;

pub(crate) fn deadline_after(turn_seconds: Option<u32>, context: &Context) -> Option<Timestamp> {
    turn_seconds.map(|seconds| context.now().plus(Duration::from_secs(seconds.into())))
}

impl Game {
    /// The deadline of the turn that begins now that this one ends.
    pub(crate) fn next_deadline(&self, context: &Context) -> Option<Timestamp> {
        let quiet_turns = self.turn.saturating_sub(self.last_eventful_turn);
        deadline_after(self.turn_seconds, context).filter(|_| quiet_turns < QUIET_TURNS_BEFORE_REST)
    }

    /// Restarts a resting clock after any event other than a turn's end, so that whoever comes back gets a whole turn's
    /// time.
    pub(crate) fn resumes_clock(&self, context: &Context) -> Option<GameEvent> {
        let deadline = deadline_after(self.turn_seconds, context).filter(|_| self.deadline.is_none())?;
        Some(GameEvent::ClockResumed { turn: self.turn, deadline })
    }
}
