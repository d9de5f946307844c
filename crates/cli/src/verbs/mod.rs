//! The built-in verbs, a file each.

mod audit;
mod completions;
mod copy;
mod demo;
mod duel;
mod export;
mod factions;
mod head;
mod history;
mod levels;
mod list;
mod log;
mod matches;
mod paging;
mod personal;
mod projections;
mod query;
mod rebuild;
mod receipt;
mod rows;
mod rules;
mod run;
mod seal;
#[cfg(feature = "server")]
pub(crate) mod serve;
mod show;
mod spool;
mod standings;
mod verify;

use clap::Subcommand;
use turnlog::{Catalog, Command, Row, character, factions::Membership, game, levels::LevelRow, standings::Standing};

use crate::{failure::Outcome, session::Session};

/// What only a few verbs need of the program.
pub(crate) struct ProgramParts<'a> {
    pub(crate) grammar: &'a dyn Fn() -> clap::Command,
    #[cfg(feature = "server")]
    pub(crate) serving: &'a crate::serving::Serving,
}

#[derive(Debug, Subcommand)]
pub(crate) enum BuiltIn {
    /// Take a tour of the three games, the read models and the audit; --db keeps its world
    Demo,
    /// Submit the commands of a file, or of standard input
    Run(run::Run),
    /// Show a state, now or in the past
    Show(show::Show),
    /// Tell what has happened in one stream
    History(history::History),
    /// Show a seat's view and legal moves
    Moves(matches::Moves),
    /// Play one seat of a match in the terminal
    Play(matches::Play),
    /// Have bots play a script's match many times, and give each seat's chances
    Simulate(matches::Simulate),
    /// List what is due when, and what keeps failing
    Timers(matches::Timers),
    /// List the ids of one kind
    List(list::List),
    /// List the levels of games, survivors and characters, highest first
    Levels(levels::Levels),
    /// List who is in which faction
    Factions(factions::Factions),
    /// List the troops' records, or the duels that wait for a player
    Standings(standings::Standings),
    /// List the rows of any read model
    Query(query::Query),
    /// Print the log's raw entries, with their secrets
    Log(log::Log),
    /// Print the last entry's position and hash
    Head(head::Head),
    /// Show each read model's position, lag and health
    Projections,
    /// List each rule set's active and known versions, check the newest against the log, or activate it
    Rules(rules::Rules),
    /// Build read models anew from the log
    Rebuild(rebuild::Rebuild),
    /// Prove the log unchanged, played by the rules, and matched by its read models
    Audit(audit::Audit),
    /// Print all the personal values that are kept of a player
    Personal(personal::Personal),
    /// Erase a player's personal values without asking, and end their tokens
    Forget(personal::Forget),
    /// Make a key that seals a world, and print its public key
    Keygen(seal::Keygen),
    /// Vouch with --key for entries that have no seals
    Seal(seal::Seal),
    /// Print a finished match as a note that is signed with --key
    Receipt(receipt::Receipt),
    /// Check a receipt's signature and dice, without a database
    Verify(verify::Verify),
    /// Write the whole log to standard output, or to a file
    Export(export::Export),
    /// Read an export into an empty world
    Import(copy::Import),
    /// Make a new world from the beginning of this one
    Fork(copy::Fork),
    /// Copy this world, while others may go on writing
    Backup(copy::Backup),
    /// Play duels, measure their odds, and check their dice
    #[command(subcommand, subcommand_value_name = "VERB", subcommand_help_heading = "Verbs")]
    Duel(duel::Duel),
    /// Serve the HTTP API and the web console
    #[cfg(feature = "server")]
    Serve(serve::Serve),
    /// Print a script that lets a shell complete this program's arguments
    Completions(completions::Completions),
}

impl BuiltIn {
    pub(crate) async fn run(self, session: &Session, program: ProgramParts<'_>) -> Outcome {
        match self {
            Self::Demo => demo::run(session).await,
            Self::Run(verb) => verb.run(session).await,
            Self::Show(verb) => verb.run(session).await,
            Self::History(verb) => verb.run(session).await,
            Self::Moves(verb) => verb.run(session).await,
            Self::Play(verb) => verb.run(session).await,
            Self::Simulate(verb) => verb.run(session).await,
            Self::Timers(verb) => verb.run(session).await,
            Self::List(verb) => verb.run(session).await,
            Self::Levels(verb) => verb.run(session).await,
            Self::Factions(verb) => verb.run(session).await,
            Self::Standings(verb) => verb.run(session).await,
            Self::Query(verb) => verb.run(session).await,
            Self::Log(verb) => verb.run(session).await,
            Self::Head(verb) => verb.run(session).await,
            Self::Projections => projections::run(session).await,
            Self::Rules(verb) => verb.run(session).await,
            Self::Rebuild(verb) => verb.run(session).await,
            Self::Audit(verb) => verb.run(session).await,
            Self::Personal(verb) => verb.run(session).await,
            Self::Forget(verb) => verb.run(session).await,
            Self::Keygen(verb) => verb.run(session),
            Self::Seal(verb) => verb.run(session).await,
            Self::Receipt(verb) => verb.run(session).await,
            Self::Verify(verb) => verb.run(session),
            Self::Export(verb) => verb.run(session).await,
            Self::Import(verb) => verb.run(session).await,
            Self::Fork(verb) => verb.run(session).await,
            Self::Backup(verb) => verb.run(session).await,
            Self::Duel(verb) => verb.run(session).await,
            #[cfg(feature = "server")]
            Self::Serve(verb) => verb.run(session, program.serving).await,
            Self::Completions(verb) => verb.run(session, (program.grammar)()),
        }
    }
}

/// Whether a program has what a verb needs. It goes by Rust types, since a user's own game may reuse a built-in name.
pub(crate) fn is_offered(verb: &str, catalog: &Catalog) -> bool {
    let has_duels = || has_command::<turnlog::duel::Play>(catalog);
    match verb {
        "demo" => {
            has_command::<game::Start>(catalog)
                && has_command::<character::Create>(catalog)
                && has_duels()
                && has_table::<LevelRow>(catalog)
        }
        "moves" | "play" | "simulate" => catalog.matches().next().is_some(),
        "duel" => has_duels(),
        "receipt" => catalog.matches().next().is_some(),
        "levels" => has_table::<LevelRow>(catalog),
        "factions" => has_table::<Membership>(catalog),
        "standings" => has_table::<Standing>(catalog),
        _ => true,
    }
}

fn has_command<C: Command>(catalog: &Catalog) -> bool {
    catalog.commands().any(|command| command.is::<C>())
}

fn has_table<R: Row>(catalog: &Catalog) -> bool {
    catalog.tables().any(|table| table == R::TABLE)
}
