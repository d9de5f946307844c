use crate::{Aggregate, Command, Id, Move, Timestamp};

/// An aggregate with a timer, whether it is a [`Match`](crate::Match) or not. Register it with
/// [`Registrar::timed`](crate::Registrar::timed).
///
/// The timer is a function of the state, so a move resets or cancels it with no further code.
pub trait Timed: Aggregate {
    /// The command that falls due unless something else happens first. It must change this aggregate.
    ///
    /// The audit asks again whether an old entry's timer was due, so like a fold this uses no rule constant: work the time
    /// out in a command, from [`Context::now`](crate::Context::now), and put it into an event.
    fn due(&self, id: &Id<Self>) -> Option<Due>;
}

/// A command, and when it is to be sent. It needs no [senders](crate::Command::senders).
#[derive(Debug, Clone)]
pub struct Due {
    time: Option<Timestamp>,
    command: Move,
}

impl Due {
    /// Sends `command` at `time`, or as soon after it as a program keeps time.
    pub fn at(time: Timestamp, command: impl Command) -> Self {
        Self { time: Some(time), command: Move::new(command) }
    }

    /// Sends `command` now, which is how one step leads to the next.
    pub fn at_once(command: impl Command) -> Self {
        Self { time: None, command: Move::new(command) }
    }

    /// When it falls due, unless it is due at once.
    pub fn time(&self) -> Option<Timestamp> {
        self.time
    }

    /// What is sent.
    pub fn command(&self) -> &Move {
        &self.command
    }
}
