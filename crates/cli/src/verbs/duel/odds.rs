use clap::Args;
use turnlog::{
    Invalid,
    duel::{General, Matchup, Rate, Side, Strategy},
};

use super::{roster::Champion, tuning::Tuned};
use crate::{
    failure::Outcome,
    output::{Bar, Grid, Text, Tone, count, gauge},
    session::Session,
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Odds {
    /// A general of the roster, or [NAME:]STRENGTH,INTELLIGENCE,COMMAND
    #[arg(value_parser = |text: &str| parse_general(text, "Attacker"))]
    attacker: General,
    /// The same for the other side
    #[arg(value_parser = |text: &str| parse_general(text, "Defender"))]
    defender: General,
    /// How the attacker chooses: default, attack, defend, skill, random or counter
    #[arg(long, value_name = "WAY", default_value_t)]
    attacker_strategy: Strategy,
    /// How the defender chooses
    #[arg(long, value_name = "WAY", default_value_t)]
    defender_strategy: Strategy,
    #[command(flatten)]
    tuned: Tuned,
    /// How many duels to fight
    #[arg(long, short = 'n', value_name = "N", default_value_t = 10_000)]
    duels: u32,
    /// Another number gives an independent sample
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

fn parse_general(text: &str, default_name: &str) -> Result<General, Invalid> {
    let (name, figures) = text.rsplit_once(':').unwrap_or((default_name, text));
    let figures: Option<Vec<u32>> = figures.split(',').map(|figure| figure.trim().parse().ok()).collect();
    let hint = "write STRENGTH,INTELLIGENCE,COMMAND, as in 95,70,90";
    match figures.as_deref() {
        Some(&[strength, intelligence, command]) => General::new(name, strength, intelligence, command),
        Some(_) => Err(Invalid::new(hint)),
        None => text.parse::<Champion>().map_err(|unknown| Invalid::new(format!("{unknown}; or {hint}")))?.general(),
    }
}

impl Odds {
    pub(super) fn run(self, session: &Session) -> Outcome {
        let matchup = Matchup::new(self.attacker.clone(), self.defender.clone())
            .strategy(Side::Attacker, self.attacker_strategy)
            .strategy(Side::Defender, self.defender_strategy)
            .tuning(self.tuned.tuning.unwrap_or_default())
            .seed(self.seed);
        let odds = {
            let bar = Bar::new();
            matchup
                .fight_with_progress(self.duels, |done| bar.show("fighting", done.into(), Some(self.duels.into())))?
        };

        let (out, attacker, defender) = (&session.out, &self.attacker.name, &self.defender.name);
        out.json(&odds);
        out.line(introduce("Attacker", &self.attacker, self.attacker_strategy));
        out.line(introduce("Defender", &self.defender, self.defender_strategy));
        out.line("");
        out.lines(Grid::new(["outcome", ">share", ">95% interval", ""]).with_rows([
            row(format!("{attacker} wins"), odds.attacker_wins),
            row(format!("{defender} wins"), odds.defender_wins),
            row("Draw".to_owned(), odds.draws),
            row(format!("{attacker} captures"), odds.attacker_captures),
            row(format!("{defender} captures"), odds.defender_captures),
            row("The loser is eliminated".to_owned(), odds.eliminations),
        ]));
        out.line("");
        out.line(format!("{}, of {:.1} turns on average.", count(odds.duels.into(), "duel", "duels"), odds.mean_turns));
        Ok(Status::Success)
    }
}

fn introduce(side: &str, general: &General, strategy: Strategy) -> Text {
    let General { name, strength, intelligence, command, .. } = general;
    let way = match strategy {
        Strategy::Default => format!("{} by default", general.default_decision()),
        other => other.to_string(),
    };
    let figures = format!(" (strength {strength}, intelligence {intelligence}, command {command}): {way}");
    Tone::Faint.of(side) + "  " + Tone::Strong.of(name) + figures
}

fn row(outcome: String, rate: Rate) -> [Text; 4] {
    let [share, low, high] = [rate.share, rate.low, rate.high].map(|share| format!("{:4.1}%", share * 100.0));
    let interval = Tone::Faint.of(format!("{low} to {high}"));
    [outcome.into(), Tone::Strong.of(share), interval, gauge(Tone::Accent, rate.share, 20)]
}
