use clap::{Args, Subcommand};
use serde_json::json;
use turnlog::{Difference, RulesCheck, RulesStatus};

use super::audit::excerpt_lines;
use crate::{
    failure::Outcome,
    output::{Bar, Grid, Text, Tone, count, grouped},
    session::{Session, with_progress},
    status::Status,
};

#[derive(Debug, Args)]
#[command(subcommand_value_name = "VERB", subcommand_help_heading = "Verbs")]
pub(crate) struct Rules {
    #[command(subcommand)]
    verb: Option<Verb>,
}

#[derive(Debug, Subcommand)]
enum Verb {
    /// Switch all servers to this program's newest version of a rule set, which stops older releases for good
    Activate {
        /// The rule set
        name: String,
    },
    /// Replay the log under this program's newest rules, and show what would have gone otherwise
    Check {
        /// Show at most this many entries; all are counted
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: usize,
    },
}

impl Rules {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        match self.verb {
            None => list(session).await,
            Some(Verb::Activate { name }) => activate(session, &name).await,
            Some(Verb::Check { limit }) => check(session, limit).await,
        }
    }
}

async fn list(session: &Session) -> Outcome {
    let all = session.open_read_only().await?.rules().await?;
    session.out.json_lines(&all);
    let row = |rules: &RulesStatus| {
        let active = rules.active.map_or_else(|| Tone::Faint.of("none"), Text::from);
        [Tone::Strong.of(&rules.name), active, rules.known.into(), remark(rules)]
    };
    session.out.lines(Grid::new(["name", ">active", ">known", "here"]).with_rows(all.iter().map(row)));
    Ok(Status::Success)
}

fn remark(&RulesStatus { active, known, held, .. }: &RulesStatus) -> Text {
    match active {
        None => Tone::Faint.of("not used yet"),
        Some(_) if held => Tone::Warning.of(format!("version {known} is held back")),
        Some(active) if active < known => {
            Tone::Warning.of(format!("without --hold-rules, its next command activates version {known}"))
        }
        Some(active) if active > known => Tone::Bad.of("this program is outdated"),
        Some(_) => Tone::Good.of("current"),
    }
}

async fn activate(session: &Session, name: &str) -> Outcome {
    // A release that cannot be held must still be able to end the hold.
    let worlds = session.worlds().hold_rules(false).catch_up_every(None);
    let world = session.keep(worlds.open_existing(&session.location).await)?;
    let position = with_progress(&world, world.activate_rules(name)).await?;
    let active = world.rules().await?.into_iter().find(|rules| rules.name == name).and_then(|rules| rules.active);
    session.out.json(&json!({ "name": name, "active": active, "position": position }));
    let version = format!("Version {} of the rules `{name}`", active.unwrap_or_default());
    session.out.line(match position {
        Some(position) => Tone::Good.of("✓ ") + format!("{version} is active from entry {position} on"),
        None => format!("{version} was active already").into(),
    });
    Ok(Status::Success)
}

async fn check(session: &Session, limit: usize) -> Outcome {
    let (world, bar) = (session.open_read_only().await?, Bar::new());
    let check = world.check_rules(limit).on_progress(bar.observer()).await?;
    drop(bar);
    session.out.json(&check);
    session.out.lines(check.differences.iter().flat_map(difference_lines));
    session.out.lines(summary(&check));
    // A difference is what a new version is for, and so no failure.
    Ok(Status::of_check(check.unchecked == 0))
}

fn difference_lines(Difference { position, message, command, stored, expected, .. }: &Difference) -> Vec<Text> {
    let mut lines = vec![Tone::Accent.of(format!("position {position}: ")) + message];
    lines.extend(excerpt_lines(Some(command), stored, expected));
    lines
}

fn summary(check: &RulesCheck) -> Vec<Text> {
    let (differing, entries) = (grouped(check.differing), count(check.entries, "entry", "entries"));
    let mut lines = vec![Tone::Strong.of(format!("{differing} of {entries} would have gone otherwise."))];
    lines.extend(check.by_command.iter().map(|(name, &number)| Text::from(format!("  {name}: {}", grouped(number)))));
    if check.differing > check.differences.len() as u64 {
        lines.push(Tone::Faint.of("Raise --limit to see more of them."));
    }
    if check.unchecked > 0 {
        let unchecked = count(check.unchecked, "entry", "entries");
        lines.push(Tone::Bad.of(format!("{unchecked} could not be decided again: an audit says why.")));
    }
    lines
}
