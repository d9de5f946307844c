//! The verbs that fill a new world: `import`, `fork` and `backup`.

use std::ffi::OsString;

use clap::{Args, ValueHint};
use turnlog::{Error, Head, Location, Moment, Task};

use crate::{
    failure::{Failure, Outcome},
    input::Input,
    keys::OtherKeys,
    output::{Bar, Tone, count},
    session::{Session, location_of},
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Import {
    /// What `export` wrote, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: Input,
}

#[derive(Debug, Args)]
pub(crate) struct Fork {
    /// The last entry to take, or a time such as 2026-01-05T10:00:00Z
    #[arg(long, value_name = "POSITION|TIME")]
    at: Moment,
    #[command(flatten)]
    other_keys: OtherKeys,
    #[command(flatten)]
    destination: Destination,
}

#[derive(Debug, Args)]
pub(crate) struct Backup {
    #[command(flatten)]
    destination: Destination,
}

#[derive(Debug, Args)]
struct Destination {
    /// A path or a postgres:// URL that holds no world yet
    #[arg(value_hint = ValueHint::FilePath)]
    dest: OsString,
    /// The PostgreSQL schema at DEST [default: that of --world]
    #[arg(long, value_name = "SCHEMA")]
    dest_world: Option<String>,
}

impl Destination {
    fn location(self, session: &Session) -> Result<Location, Failure> {
        if self.dest.is_empty() || self.dest == "-" {
            return Err(Failure::invalid("DEST is a path or a postgres:// URL")
                .hint(format!("`{}` writes the log to standard output", session.command_line("export"))));
        }
        let schema = self.dest_world.or_else(|| session.options.world.clone());
        Ok(location_of(self.dest, schema.as_deref()))
    }
}

impl Import {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let import = session.worlds().import(&session.location, self.file.open()?);
        let world = fill(session, import).await?.map_err(|error| self.file.blame(error))?;
        let world = session.keep(Ok(world))?;
        let head = world.head().await?;
        self.file.warn_if_empty(head.position().get());
        Ok(announce(session, "Imported", &session.location, head))
    }
}

impl Fork {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let location = self.destination.location(session)?;
        let source = session.keep(self.other_keys.add_to(session.worlds()).open_read_only(&session.location).await)?;
        let fork = session.keep(fill(session, source.fork(self.at, &location)).await?)?;
        let status = announce(session, "Forked", &location, fork.head().await?);
        session.out.line(Tone::Faint.of("It holds their secrets, such as the seeds of matches that were running."));
        Ok(status)
    }
}

impl Backup {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let location = self.destination.location(session)?;
        let head = fill(session, session.open_read_only().await?.backup(&location)).await??;
        Ok(announce(session, "Copied", &location, head))
    }
}

/// Runs `task` with a progress bar. A signal gives the outer error, and drops the task, which then removes its half-made copy.
async fn fill<T: Send + 'static>(session: &Session, task: Task<T>) -> Result<Result<T, Error>, Failure> {
    let bar = Bar::new();
    let work = task.on_progress(bar.observer());
    session.listen_for_signals()?.stop(work, "the destination holds either every entry or none").await
}

fn announce(session: &Session, done: &str, location: &Location, head: Head) -> Status {
    let entries = count(head.position().get(), "entry", "entries");
    session.out.json(&head);
    session.out.line(Tone::Good.of("✓ ") + format!("{done} {entries} into ") + Tone::Strong.of(location));
    session.out.line(Tone::Faint.of(format!("Its head is {head}")));
    Status::Success
}
