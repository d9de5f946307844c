//! The options that may stand before or after any verb.

use std::ffi::OsString;

use clap::{ArgAction, ArgMatches, Args, FromArgMatches, builder::BoolishValueParser, parser::ValueSource};

use crate::keys::KEY_OPTION;

#[derive(Debug, Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Options {
    /// The world: a file, or a postgres:// URL
    #[arg(long, global = true, value_name = "PATH|URL", hide_env_values = true, value_hint = clap::ValueHint::FilePath)]
    pub(crate) db: OsString,
    /// The PostgreSQL schema that holds the world
    #[arg(long, global = true, value_name = "SCHEMA", hide_env_values = true)]
    pub(crate) world: Option<String>,
    /// The private key that seals each commit
    #[arg(id = KEY_OPTION, long = "key", global = true, value_name = "FILE", hide_env_values = true, value_hint = clap::ValueHint::FilePath)]
    pub(crate) key: Option<OsString>,
    /// Decide under the rules versions that the log is at, so that the release before can write too and come back
    #[arg(long, global = true, hide_env_values = true, value_parser = BoolishValueParser::new())]
    pub(crate) hold_rules: bool,
    /// Print only JSON, one object a line
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Trace the work on standard error; repeat it for more
    #[arg(long, short, global = true, action = ArgAction::Count)]
    pub(crate) verbose: u8,
    /// Whether `--db` stands among the arguments.
    #[arg(skip)]
    pub(crate) names_db: bool,
}

impl Options {
    pub(crate) fn of(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let names_db = matches.value_source("db") == Some(ValueSource::CommandLine);
        Ok(Self { names_db, ..Self::from_arg_matches(matches)? })
    }
}
