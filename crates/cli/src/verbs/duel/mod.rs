//! `duel`: play one, measure many, and check one afterwards.

pub(super) mod narrator;
mod odds;
mod play;
pub(super) mod receipt;
mod roster;

use clap::{Args, Subcommand};
use serde_json::Value;
use turnlog::{Invalid, duel::Tuning};

use crate::{failure::Outcome, session::Session};

#[derive(Debug, Subcommand)]
pub(crate) enum Duel {
    /// Fight the computer or another person, or go on with a stored duel
    Play(play::Play),
    /// Fight many duels in memory, to see how two generals fare
    Odds(odds::Odds),
    /// Print a finished duel as one JSON document
    Receipt(receipt::Print),
    /// Check a receipt against its commitment, without a database
    Verify(receipt::Verify),
}

impl Duel {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        match self {
            Self::Play(verb) => verb.run(session).await,
            Self::Odds(verb) => verb.run(session),
            Self::Receipt(verb) => verb.run(session).await,
            Self::Verify(verb) => verb.run(session),
        }
    }
}

#[derive(Debug, Args)]
struct Tuned {
    /// The numbers to fight by, as in health=200,decide_first=true or as a JSON object
    #[arg(long, value_name = "FIELD=VALUE,…", value_parser = parse_tuning)]
    tuning: Option<Tuning>,
}

fn parse_tuning(text: &str) -> Result<Tuning, Invalid> {
    if text.trim_start().starts_with('{') {
        return turnlog::from_json(text);
    }
    // Put together as text, so that a field which is given twice is still noticed.
    let field = |pair: &str| {
        let (name, value) = pair.split_once('=').ok_or_else(|| Invalid::new("write FIELD=VALUE, as in health=200"))?;
        let value = value.to_ascii_lowercase().parse().unwrap_or_else(|_| Value::from(value.trim()));
        Ok(format!("{}:{value}", Value::from(name.trim())))
    };
    let fields = text.split(',').map(field).collect::<Result<Vec<_>, Invalid>>()?;
    turnlog::from_json(format!("{{{}}}", fields.join(",")))
}
