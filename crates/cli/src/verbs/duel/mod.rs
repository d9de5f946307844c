//! `duel`: play one, measure many, and check one afterwards.

pub(super) mod narrator;
mod odds;
mod play;
pub(super) mod receipt;
mod roster;
mod tuning;

use clap::Subcommand;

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
