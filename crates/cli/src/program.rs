//! A whole program: from its arguments to its exit status.

use std::{env, process::ExitCode, time::Duration};

use clap::{ArgMatches, Command, FromArgMatches};
use turnlog::{Catalog, Error, WorldBuilder};

#[cfg(feature = "server")]
use crate::serving::Serving;
use crate::{
    Verb, arguments,
    failure::{Failure, Outcome},
    keys,
    name::ProgramName,
    options::Options,
    output::{self, Tone},
    session::Session,
    status::{Signal, Status},
    trace,
    verbs::{BuiltIn, ProgramParts},
};

/// How long interrupted work has to tidy up. There is a limit because a thread that waits for input never ends.
const TIDYING_UP: Duration = Duration::from_secs(3);

/// A command-line program for the rule sets and read models of a [`WorldBuilder`].
///
/// Its name stands in its help, hints and completions. A program called `cards` keeps its world in `cards.db`, and reads
/// the environment variables `CARDS_DB`, `CARDS_WORLD`, `CARDS_KEY`, `CARDS_HOLD_RULES` and `CARDS_LOG`. The verbs that
/// need a built-in game, such as `demo` and `duel`, are there only if that game is.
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
    name: ProgramName,
    version: Option<String>,
    about: Option<String>,
    worlds: WorldBuilder,
    own_verbs: Vec<Verb>,
    #[cfg(feature = "server")]
    serving: Serving,
}

impl Program {
    /// A program that users call as `name`, and that opens worlds with `worlds`.
    pub fn new(name: impl Into<String>, worlds: WorldBuilder) -> Self {
        Self {
            name: ProgramName(name.into()),
            version: None,
            about: None,
            worlds,
            own_verbs: Vec::new(),
            #[cfg(feature = "server")]
            serving: Serving::new(),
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

    /// Adds a verb. It takes the place of any other of its name, so a later release's verbs cannot clash with yours.
    pub fn verb(mut self, verb: Verb) -> Self {
        self.own_verbs.retain(|known| known.name() != verb.name());
        self.own_verbs.push(verb);
        self
    }

    /// Has the verb `serve` run `work` beside the server, and drop it once the last request is answered.
    ///
    /// If it fails or panics, that is logged under `name` and it begins again, after a pause that doubles from a second
    /// to a minute. If it returns `Ok`, it is done. Each server of a world runs it, so give its commands keys.
    #[cfg(feature = "server")]
    pub fn task<F>(
        mut self,
        name: impl Into<String>,
        work: impl Fn(turnlog::World) -> F + Send + Sync + 'static,
    ) -> Self
    where
        F: Future<Output = Result<(), Failure>> + Send + 'static,
    {
        self.serving.add_task(name.into(), work);
        self
    }

    /// Lets `adjust` have the last word on the server of the verb `serve`, as to give your game its
    /// [`Seats`](turnlog_server::Seats).
    #[cfg(feature = "server")]
    pub fn server(
        mut self,
        adjust: impl Fn(turnlog_server::Server) -> turnlog_server::Server + Send + Sync + 'static,
    ) -> Self {
        self.serving.adjust = std::sync::Arc::new(adjust);
        self
    }

    /// Does what the process's arguments say. Return the result from `main`.
    ///
    /// It starts a tokio runtime and may take over SIGINT and SIGTERM, so call it once, and not from asynchronous code.
    /// After Ctrl-C it tidies up and then ends the process by that signal, as shells expect. Only `serve` returns.
    #[must_use = "return it from `main`"]
    pub fn run(self) -> ExitCode {
        output::choose_colours();
        self.try_run().unwrap_or_else(Failure::report).conclude().into()
    }

    fn grammar(&self, catalog: &Catalog) -> Command {
        let mut grammar = arguments::grammar(&self.name, catalog, &self.own_verbs);
        if let Some(about) = &self.about {
            grammar = grammar.about(about);
        }
        if let Some(version) = &self.version {
            grammar = grammar.version(version);
        }
        grammar
    }

    fn try_run(self) -> Outcome {
        let catalog = self.worlds.catalog()?;
        keys::refuse_private_keys(env::args_os())?;
        let matches = match self.grammar(&catalog).try_get_matches() {
            Ok(matches) => matches,
            Err(error) => return Ok(explain(&error)),
        };
        let mut options = Options::of(&matches).map_err(Failure::usage)?;
        // These verbs read no key: the environment may name the very file that `keygen` is about to write.
        if matches!(matches.subcommand_name(), Some("keygen" | "completions")) {
            options.key = None;
        }
        trace::begin(options.verbose, &self.name.variable("LOG"))?;
        if options.hold_rules {
            trace::at_least_warnings();
        }
        let session = Session::new(self.name.clone(), self.worlds.clone(), catalog, options)?;
        let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().build().map_err(Error::from)?;
        let status = runtime.block_on(async { session.end(self.run_verb(&session, &matches).await).await });
        runtime.shutdown_timeout(TIDYING_UP);
        // Even if the work was all but done, whoever pressed Ctrl-C does not want the rest of their script run.
        Ok(if session.was_interrupted() { Status::Stopped(Signal::Interrupt) } else { status })
    }

    async fn run_verb(&self, session: &Session, matches: &ArgMatches) -> Outcome {
        if let Some((name, arguments)) = matches.subcommand()
            && let Some(verb) = self.own_verbs.iter().find(|verb| verb.name() == name)
        {
            return verb.run(session, arguments).await;
        }
        let parts = ProgramParts {
            grammar: &|| self.grammar(&session.catalog),
            #[cfg(feature = "server")]
            serving: &self.serving,
        };
        BuiltIn::from_arg_matches(matches).map_err(Failure::usage)?.run(session, parts).await
    }
}

/// Prints help, the version, or what is wrong with the arguments.
fn explain(error: &clap::Error) -> Status {
    // Clap would quote a wrong argument without escaping its control characters.
    if error.use_stderr() && env::args_os().any(|word| word.to_string_lossy().contains(output::is_unprintable)) {
        for line in error.to_string().lines() {
            output::tell(Tone::Plain.of(line));
        }
    } else {
        let _ = error.print();
    }
    if error.use_stderr() { Status::Invalid } else { Status::Success }
}
