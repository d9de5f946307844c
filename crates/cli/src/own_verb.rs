//! Verbs that a program adds to the built-in ones.

use std::{fmt, pin::Pin, sync::Arc};

use clap::{ArgMatches, Args, Command};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use turnlog::World;

use crate::{
    failure::{Failure, Outcome},
    output::{Output, Tree},
    session::Session,
    status::Status,
};

/// A verb whose arguments have been read. It gives its result as JSON.
type Parsed = Box<dyn FnOnce(World) -> Pin<Box<dyn Future<Output = Result<Box<RawValue>, Failure>>>>>;
type Parse = dyn Fn(&ArgMatches) -> Result<Parsed, clap::Error> + Send + Sync;

/// A verb of your own, for [`Program::verb`](crate::Program::verb).
///
/// ```
/// use turnlog::{World, game};
/// use turnlog_cli::{Verb, clap};
///
/// #[derive(clap::Args)]
/// struct Begin {
///     /// The new game's id
///     game: String,
/// }
///
/// let begin = Verb::new("begin", "Start a game", |world: World, begin: Begin| async move {
///     Ok(world.submit(game::Start::new(begin.game)?).await?)
/// });
/// ```
#[derive(Clone)]
#[must_use = "give it to `Program::verb`"]
pub struct Verb {
    name: String,
    about: String,
    add_arguments: fn(Command) -> Command,
    parse: Arc<Parse>,
    creates_world: bool,
}

impl Verb {
    /// A verb that calls `run` with the open world and its arguments, which are `()` if it has none.
    ///
    /// What `run` returns is printed: field by field for people, and with `--json` as one line, or as one line for each
    /// item of a list. `()` prints nothing. The names `db`, `world`, `json` and `verbose` belong to the global options.
    pub fn new<A, T, F>(
        name: impl Into<String>,
        about: impl Into<String>,
        run: impl Fn(World, A) -> F + Send + Sync + 'static,
    ) -> Self
    where
        A: Args + 'static,
        T: Serialize,
        F: Future<Output = Result<T, Failure>> + 'static,
    {
        let run = Arc::new(run);
        let parse = move |matches: &ArgMatches| -> Result<Parsed, clap::Error> {
            let (run, arguments) = (run.clone(), A::from_arg_matches(matches)?);
            Ok(Box::new(|world| {
                Box::pin(async move { to_raw_value(&run(world, arguments).await?).map_err(Failure::failed) })
            }))
        };
        Self {
            name: name.into(),
            about: about.into(),
            add_arguments: A::augment_args,
            parse: Arc::new(parse),
            creates_world: false,
        }
    }

    /// Lets it create a world that is missing, as `run` does. Otherwise that is an error.
    pub fn creates_world(self) -> Self {
        Self { creates_world: true, ..self }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn grammar(&self) -> Command {
        (self.add_arguments)(Command::new(&self.name)).about(&self.about).long_about(None)
    }

    pub(crate) async fn run(&self, session: &Session, matches: &ArgMatches) -> Outcome {
        let parsed = (self.parse)(matches).map_err(Failure::usage)?;
        let world = if self.creates_world { session.open_or_create().await? } else { session.open_existing().await? };
        print(&session.out, &parsed(world).await?);
        Ok(Status::Success)
    }
}

fn print(out: &Output, result: &RawValue) {
    if result.get() == "null" {
        return;
    }
    out.lines(Tree::of(result).outline());
    match serde_json::from_str::<Vec<&RawValue>>(result.get()) {
        Ok(items) => out.json_lines(items),
        Err(_) => out.json(&result),
    }
}

impl fmt::Debug for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Verb").field("name", &self.name).finish_non_exhaustive()
    }
}
