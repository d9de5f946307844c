//! A whole program: from its arguments to its exit status.

use std::{env, process::ExitCode, time::Duration};

use clap::ArgMatches;
use turnlog::{Catalog, Error, WorldBuilder};

use crate::{
    arguments::{self, Options},
    failure::{Failure, Outcome, Status},
    output::{self, Tone},
    session::Session,
    trace,
    verbs::Verb,
};

/// How long interrupted work has to tidy up. A thread that waits for input would never end.
const TIDYING_UP: Duration = Duration::from_secs(3);

/// A command-line program for the rule sets and read models of a [`WorldBuilder`].
///
/// Its name stands in its help, hints and completions. A program called `cards` keeps its world in `cards.db`, and reads
/// the environment variables `CARDS_DB`, `CARDS_WORLD` and `CARDS_LOG`. The verbs that need a built-in game, such as
/// `demo` and `duel`, are there only if that game is.
///
/// ```no_run
/// use turnlog::{World, character};
///
/// fn main() -> std::process::ExitCode {
///     turnlog_cli::Program::new("arena", World::builder().rules::<character::Rules>())
///         .version("1.2.0")
///         .about("Keeps the arena's log")
///         .run()
/// }
/// ```
#[derive(Debug, Clone)]
#[must_use = "it does nothing until it is run"]
pub struct Program {
    pub(crate) name: String,
    pub(crate) version: Option<String>,
    pub(crate) about: Option<String>,
    pub(crate) worlds: WorldBuilder,
    #[cfg(feature = "server")]
    pub(crate) adjust_server: fn(turnlog_server::Server) -> turnlog_server::Server,
}

impl Program {
    /// A program that users call as `name`, and that opens worlds with `worlds`.
    pub fn new(name: impl Into<String>, worlds: WorldBuilder) -> Self {
        Self {
            name: name.into(),
            version: None,
            about: None,
            worlds,
            #[cfg(feature = "server")]
            adjust_server: std::convert::identity,
        }
    }

    /// What `--version` prints. Without it there is no such option.
    pub fn version(self, version: impl Into<String>) -> Self {
        Self { version: Some(version.into()), ..self }
    }

    /// The first line of its help.
    pub fn about(self, about: impl Into<String>) -> Self {
        Self { about: Some(about.into()), ..self }
    }

    /// Lets `adjust` have the last word on the server of the verb `serve`, as to give your game its
    /// [`Seats`](turnlog_server::Seats).
    #[cfg(feature = "server")]
    pub fn server(self, adjust: fn(turnlog_server::Server) -> turnlog_server::Server) -> Self {
        Self { adjust_server: adjust, ..self }
    }

    /// Does what the process's arguments say. Return the result from `main`.
    ///
    /// It starts a tokio runtime and may take over SIGINT and SIGTERM, so call it once, and not from asynchronous code.
    #[must_use = "return it from `main`"]
    pub fn run(self) -> ExitCode {
        self.try_run().unwrap_or_else(Failure::report).into()
    }

    /// The name of one of its environment variables.
    pub(crate) fn variable(&self, suffix: &str) -> String {
        format!("{}_{suffix}", self.name.to_ascii_uppercase().replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
    }

    fn try_run(self) -> Outcome {
        let catalog = self.worlds.catalog()?;
        match arguments::command(&self, &catalog).try_get_matches() {
            Ok(matches) => self.carry_out(catalog, &matches),
            Err(error) => Ok(explain(&error)),
        }
    }

    fn carry_out(self, catalog: Catalog, matches: &ArgMatches) -> Outcome {
        let (options, verb) = match Options::and_verb(matches) {
            Ok(parsed) => parsed,
            Err(error) => return Ok(explain(&error)),
        };
        trace::begin(options.verbose, &self.variable("LOG"))?;
        let session = Session::new(self, catalog, options)?;
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().map_err(Error::from)?;
        let outcome = runtime.block_on(in_session(verb, &session));
        runtime.shutdown_timeout(TIDYING_UP);
        outcome
    }
}

async fn in_session(verb: Verb, session: &Session) -> Outcome {
    let outcome = verb.run(session).await;
    session.out.flush();
    let status = outcome.unwrap_or_else(Failure::report);
    Ok(status.max(session.end().await.map_or_else(Failure::report, |()| Status::Success)))
}

/// Prints help, the version, or what is wrong with the arguments.
fn explain(error: &clap::Error) -> Status {
    // Clap repeats a wrong argument as it came.
    if error.use_stderr() && env::args_os().any(|word| word.to_string_lossy().contains(output::is_unprintable)) {
        error.to_string().lines().for_each(|line| output::tell(Tone::Plain.of(line)));
    } else {
        let _ = error.print();
    }
    if error.use_stderr() { Status::Invalid } else { Status::Success }
}
