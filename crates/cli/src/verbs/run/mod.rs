//! `run`: commands in, a result for each out.

mod check;
mod intake;
mod results;

use std::io::{self, IsTerminal};

use clap::{Args, ValueHint};
use turnlog::{Caller, Script, World};

use self::{
    intake::{Intake, Taken},
    results::Results,
};
use crate::{
    failure::{Failure, Outcome},
    input::Input,
    output::{self, Bar, Tone},
    session::Session,
    signals::Signals,
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Run {
    /// Commands as JSON, which are all checked before any is submitted; or - to answer standard input line by line
    #[arg(value_hint = ValueHint::FilePath)]
    file: Input,
    /// Submit as player:ID, seat:KIND/ID:NAME or staff:ROLE:ID, with that caller's rights [default: the host]
    #[arg(long = "as", value_name = "CALLER")]
    caller: Option<Caller>,
}

impl Run {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let caller = self.caller.unwrap_or_default();
        if self.file.is_standard() {
            if io::stdin().is_terminal() {
                output::tell(Tone::Faint.of("Type one JSON command a line, and end with Ctrl-D."));
            }
            return submit(session, caller, session.catalog.lines(io::stdin()), None).await;
        }
        let checked = check::whole_file(session, &self.file)?;
        submit(session, caller, session.catalog.script(checked.copy), Some(checked.commands)).await
    }
}

/// `total` is the number of commands, which a stream does not have.
async fn submit(
    session: &Session,
    caller: Caller,
    script: Script<impl io::Read + Send + 'static>,
    total: Option<u64>,
) -> Outcome {
    let signals = session.listen_for_signals()?;
    let world = session.open_or_create().await?;
    let (mut intake, mut results) = (Intake::start(&world, caller, script)?, Results::new(session));
    let ending = answer_all(session, &mut intake, &mut results, signals, total).await;
    results.sum_up();
    session.out.flush();
    if total.is_none() && results.are_all_invalid() {
        let hint = "`run -` takes one command a line; `run FILE` also takes an array or pretty-printed objects";
        output::tell(Tone::Accent.of("hint: ") + hint);
    }
    let mut status = results.status();
    if let Err(failure) = ending {
        status = status.max(failure.report());
    }
    Ok(status.max(catch_up(&world).await.unwrap_or_else(Failure::report)))
}

/// Fails if it stops before the input's end. Every command that was taken is answered either way.
async fn answer_all(
    session: &Session,
    intake: &mut Intake,
    results: &mut Results<'_>,
    signals: &Signals,
    total: Option<u64>,
) -> Result<(), Failure> {
    let (out, bar) = (&session.out, Bar::new());
    // On a terminal the results themselves show the progress.
    let shows_bar = total.is_some() && !out.is_terminal();
    let mut unreadable = None;
    loop {
        if intake.is_idle() {
            out.flush();
        }
        // A stream may never end, but a file is applied whole even if nobody reads the results.
        let is_unread = out.is_closed() && total.is_none();
        let is_stopping = is_unread || signals.heard().is_some() || results.broken_at().is_some();
        if is_stopping {
            intake.close();
        }
        let taken = tokio::select! {
            biased;
            taken = intake.next() => taken,
            _ = signals.wait(), if !is_stopping => continue,
        };
        match taken {
            None => break,
            Some(Taken::Command { line, command_type, result }) => {
                results.answer(line, command_type, &out.flushing(result).await);
            }
            Some(Taken::Invalid(invalid)) => results.reject(invalid),
            Some(Taken::Unreadable(cause)) => unreadable = Some(cause),
        }
        if shows_bar {
            bar.show("running", results.answered(), total);
        }
    }

    let stop = match results.last_line() {
        Some(line) => format!("the input was taken up to and including the command on line {line}, and no further"),
        None => "no command was taken".to_owned(),
    };
    if let Some(line) = results.broken_at() {
        let message =
            format!("the storage failed at the command on line {line}; go on from there once the cause is gone");
        return Err(Failure::failed(message));
    }
    if let Some(cause) = unreadable {
        return Err(Failure::invalid(format!("cannot read on ({cause}): {stop}")));
    }
    match signals.heard() {
        Some(signal) if total != Some(results.answered()) => Err(Failure::new(Status::Stopped(signal), stop)),
        _ => Ok(()),
    }
}

/// Closing the world would do this too, but without a bar.
async fn catch_up(world: &World) -> Outcome {
    let bar = Bar::new();
    world.catch_up().on_progress(bar.observer()).await?;
    Ok(Status::Success)
}
