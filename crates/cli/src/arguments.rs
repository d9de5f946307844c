//! The command line's grammar, cut to what a program has registered.

use clap::{
    Args, Command, Subcommand,
    builder::{PossibleValuesParser, Styles, styling::AnsiColor},
};
use turnlog::Catalog;

use crate::{
    Verb,
    keys::{KEY_OPTION, yield_to_own_key_option},
    name::ProgramName,
    options::Options,
    verbs::{self, BuiltIn},
};

const STYLES: Styles = Styles::styled().literal(AnsiColor::Cyan.on_default());

pub(crate) fn grammar(name: &ProgramName, catalog: &Catalog, own_verbs: &[Verb]) -> Command {
    let built_in = BuiltIn::augment_subcommands(Command::new("verbs"));
    #[cfg(feature = "server")]
    let built_in = built_in.mut_subcommand("serve", |verb| verb.after_help(verbs::serve::Serve::help_on_tokens(name)));

    let mut grammar = Options::augment_args(Command::new(&name.0))
        .mut_arg("db", |db| db.required(false).env(name.variable("DB")).default_value(name.default_file()))
        .mut_arg("world", |world| world.env(name.variable("WORLD")))
        .mut_arg(KEY_OPTION, |key| key.env(name.variable("KEY")))
        .mut_arg("hold_rules", |hold| hold.env(name.variable("HOLD_RULES")))
        .subcommands(own_verbs.iter().map(|verb| yield_to_own_key_option(verb.grammar(), &name.variable("KEY"))));
    for verb in built_in.get_subcommands() {
        let is_replaced = grammar.find_subcommand(verb.get_name()).is_some();
        if !is_replaced && verbs::is_offered(verb.get_name(), catalog) {
            grammar = grammar.subcommand(with_choices(verb.clone(), catalog));
        }
    }
    grammar
        .next_help_heading(None)
        .bin_name(&name.0)
        .subcommand_required(true)
        .subcommand_value_name("VERB")
        .subcommand_help_heading("Verbs")
        .arg_required_else_help(true)
        .max_term_width(110)
        .styles(STYLES)
        .after_help("Exit status: 0 success, 1 refused, not found or faulty, 2 invalid input, 3 storage failure.")
}

/// Lets help, errors and completions name this program's kinds, tables and read models.
fn with_choices(verb: Command, catalog: &Catalog) -> Command {
    verb.mut_args(|argument| {
        let choices: Vec<String> = match argument.get_id().as_str() {
            "stream_kind" => catalog.kinds().map(String::from).collect(),
            "table" => catalog.tables().map(|table| table.name().to_owned()).collect(),
            "derived" => catalog.derived().map(|derived| derived.to_string()).collect(),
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
        super::grammar(&ProgramName("card-game".to_owned()), &worlds.catalog().unwrap(), &[])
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
    fn an_own_verb_keeps_its_own_key_option() {
        #[derive(Args)]
        struct Grant {
            #[arg(long)]
            key: u32,
        }
        let verb = Verb::new("grant", "", |_, Grant { key }| async move { Ok(key) });
        let command = super::grammar(&ProgramName("cards".to_owned()), &World::builder().catalog().unwrap(), &[verb]);
        command.clone().debug_assert();
        for words in ["cards --key file grant --key 7", "cards grant --key 7 --sealing-key file"] {
            let matches = command.clone().try_get_matches_from(words.split(' ')).unwrap();
            assert_eq!(Options::of(&matches).unwrap().key, Some("file".into()));
            assert_eq!(matches.subcommand_matches("grant").unwrap().get_one("key"), Some(&7_u32));
        }
    }

    #[test]
    fn a_program_goes_by_its_own_name_and_kinds() {
        let mut command = grammar(World::builder().rules::<character::Rules>());
        let help = command.render_help().to_string();
        assert!(["Usage: card-game", "CARD_GAME_DB", "card-game.db"].iter().all(|word| help.contains(word)), "{help}");
        assert!(!help.to_lowercase().contains("turnlog"), "{help}");
        assert!(command.try_get_matches_from_mut(["card-game", "show", "Character", "ann"]).is_ok());
        assert!(command.try_get_matches_from_mut(["card-game", "show", "game", "g1"]).is_err());
    }
}
