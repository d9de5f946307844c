//! The command line's grammar, cut to what a program has registered.

use std::ffi::OsString;

use clap::{
    ArgAction, ArgMatches, Args, Command, FromArgMatches, Subcommand,
    builder::{PossibleValuesParser, Styles, styling::AnsiColor},
    parser::ValueSource,
};
use turnlog::Catalog;

use crate::{
    Program,
    verbs::{self, Verb},
};

const STYLES: Styles = Styles::styled().literal(AnsiColor::Cyan.on_default());

// The options that may stand before or after any verb.
#[derive(Debug, Args)]
#[command(next_help_heading = "Global options")]
pub(crate) struct Options {
    /// The world: a file, or a postgres:// URL
    #[arg(long, global = true, value_name = "PATH|URL", hide_env_values = true, value_hint = clap::ValueHint::FilePath)]
    pub(crate) db: OsString,
    /// The PostgreSQL schema that holds the world
    #[arg(long, global = true, value_name = "SCHEMA", hide_env_values = true)]
    pub(crate) world: Option<String>,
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
    pub(crate) fn and_verb(matches: &ArgMatches) -> Result<(Self, Verb), clap::Error> {
        let names_db = matches.value_source("db") == Some(ValueSource::CommandLine);
        Ok((Self { names_db, ..Self::from_arg_matches(matches)? }, Verb::from_arg_matches(matches)?))
    }
}

pub(crate) fn command(program: &Program, catalog: &Catalog) -> Command {
    let all = Verb::augment_subcommands(Command::new("verbs"));
    let offered = all.get_subcommands().filter(|verb| verbs::is_offered(verb.get_name(), catalog));
    let command = Options::augment_args(Command::new(&program.name))
        .mut_arg("db", |db| db.required(false).env(program.variable("DB")).default_value(default_file(program)))
        .mut_arg("world", |world| world.env(program.variable("WORLD")))
        .subcommands(offered.map(|verb| with_choices(verb.clone(), catalog)))
        .next_help_heading(None)
        .bin_name(&program.name)
        .subcommand_required(true)
        .subcommand_value_name("VERB")
        .subcommand_help_heading("Verbs")
        .arg_required_else_help(true)
        .max_term_width(110)
        .styles(STYLES)
        .after_help("Exit status: 0 success, 1 refused, not found or faulty, 2 invalid input, 3 storage failure.");
    #[cfg(feature = "server")]
    let command = command.mut_subcommand("serve", |verb| verb.after_help(verbs::serve::Serve::help_on_tokens(program)));
    let command = program.about.iter().fold(command, Command::about);
    program.version.iter().fold(command, Command::version)
}

pub(crate) fn default_file(program: &Program) -> String {
    format!("{}.db", program.name)
}

/// Lets help, errors and completions name this program's kinds, tables and read models.
fn with_choices(verb: Command, catalog: &Catalog) -> Command {
    verb.mut_args(|argument| {
        let choices: Vec<_> = match argument.get_id().as_str() {
            "stream_kind" => catalog.kinds().collect(),
            "table" => catalog.tables().map(|table| table.name()).collect(),
            "derived" => catalog.projections().chain(["snapshots", "indexes"]).collect(),
            _ => return argument,
        };
        argument.value_parser(PossibleValuesParser::new(choices)).ignore_case(true)
    })
}

#[cfg(test)]
mod tests {
    use turnlog::{World, WorldBuilder, character, factions::Factions};

    use super::*;

    fn grammar(worlds: WorldBuilder) -> Command {
        command(&Program::new("card-game", worlds.clone()).version("7.1"), &worlds.catalog().unwrap())
    }

    #[test]
    fn the_verbs_of_built_in_games_come_only_with_those_games() {
        let offered = |worlds| {
            let command = grammar(worlds);
            command.clone().debug_assert();
            ["run", "demo", "duel", "levels", "factions", "standings"]
                .map(|verb| command.find_subcommand(verb).is_some())
        };
        let characters = World::builder().rules::<character::Rules>().projection::<Factions>();
        assert_eq!(offered(characters), [true, false, false, false, true, false]);
        assert_eq!(offered(World::builder().built_in()), [true; 6]);
    }

    #[test]
    fn a_program_goes_by_its_own_name_and_kinds() {
        let mut command = grammar(World::builder().rules::<character::Rules>());
        let help = command.render_help().to_string();
        assert!(["Usage: card-game", "CARD_GAME_DB", "card-game.db"].iter().all(|word| help.contains(word)), "{help}");
        assert!(!help.to_lowercase().contains("turnlog"), "{help}");
        assert_eq!(command.render_version(), "card-game 7.1\n");
        assert!(command.try_get_matches_from_mut(["card-game", "show", "Character", "ann"]).is_ok());
        assert!(command.try_get_matches_from_mut(["card-game", "show", "game", "g1"]).is_err());
    }
}
