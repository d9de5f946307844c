//! Reads commands and queues them, ahead of their results.

use std::{
    io::{self, Read},
    thread,
};

use tokio::{runtime::Handle, sync::mpsc};
use turnlog::{Caller, Error, Invalid, JsonCommand, Pending, Script, Sequence, World};

/// How many commands may be under way. It bounds memory, and is enough to keep commits full.
const AHEAD: usize = 1024;

/// One thing that was taken from the input, and so must be answered.
#[derive(Debug)]
pub(super) enum Taken {
    Command { line: u64, command_type: &'static str, result: Pending },
    Invalid(Invalid),
    Unreadable(io::Error),
}

#[derive(Debug)]
pub(super) struct Intake(mpsc::Receiver<Taken>);

impl Intake {
    pub(super) fn start(
        world: &World,
        caller: Caller,
        script: Script<impl Read + Send + 'static>,
    ) -> Result<Self, Error> {
        let (sender, taken) = mpsc::channel(AHEAD);
        let (world, sequence, runtime) = (world.clone(), Sequence::new(), Handle::current());
        // A thread of its own, which nobody waits for: a read from a silent pipe cannot be cancelled.
        thread::Builder::new().name("turnlog-input".to_owned()).spawn(move || {
            for item in script {
                // Room in the channel is reserved before a command is queued, so that every queued command gets its answer.
                let Ok(place) = runtime.block_on(sender.reserve()) else { break };
                place.send(runtime.block_on(take(item, &world, &caller, &sequence)));
            }
        })?;
        Ok(Self(taken))
    }

    /// Nothing is lost if this future is dropped.
    pub(super) async fn next(&mut self) -> Option<Taken> {
        self.0.recv().await
    }

    /// Takes no more. What was taken still comes from [`Intake::next`].
    pub(super) fn close(&mut self) {
        self.0.close();
    }

    /// Whether [`Intake::next`] would have to wait.
    pub(super) fn is_idle(&self) -> bool {
        self.0.is_empty()
    }
}

async fn take(
    item: io::Result<Result<JsonCommand, Invalid>>,
    world: &World,
    caller: &Caller,
    sequence: &Sequence,
) -> Taken {
    match item {
        Ok(Ok(command)) => Taken::Command {
            line: command.line(),
            command_type: command.command_type(),
            result: world.submit_parsed(command).sent_by(caller.clone()).in_sequence(sequence).enqueue().await,
        },
        Ok(Err(invalid)) => Taken::Invalid(invalid),
        Err(cause) => Taken::Unreadable(cause),
    }
}
