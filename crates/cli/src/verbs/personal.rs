//! What is kept of a player, and forgetting it.

use clap::Args;
use serde_json::Value;
use turnlog::{ForgetError, KeptValue, PlayerId};

use crate::{
    failure::{Failure, Outcome},
    output::{Grid, Tone, to_the_second},
    session::{Session, shell_word},
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Personal {
    /// The player's id
    player: PlayerId,
}

impl Personal {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let kept = session.open_read_only().await?.personal(&self.player).await?;
        session.out.json_lines(&kept);
        if kept.is_empty() {
            session.out.line(format!("No personal value is kept of player {}.", self.player));
            return Ok(Status::Success);
        }
        let table = Grid::new([">entry", "time", "command", "field", "value"]).with_rows(kept.iter().map(
            |KeptValue { position, time, command, field, value, .. }| {
                let value = if let Value::String(text) = value { text.clone() } else { value.to_string() };
                let time = Tone::Faint.of(to_the_second(*time));
                [Tone::Accent.of(position), time, command.as_str().into(), field.as_str().into(), value.into()]
            },
        ));
        let layout = table.layout();
        session.out.lines(table.lines_in(layout));
        Ok(Status::Success)
    }
}

#[derive(Debug, Args)]
pub(crate) struct Forget {
    /// The player's id
    player: PlayerId,
}

impl Forget {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let accepted = match session.open_existing().await?.forget(&self.player).await {
            Ok(accepted) => accepted,
            Err(ForgetError::NotAccepted(error)) => return Err(error.into()),
            Err(unfinished) => {
                let again = session.command_line(&format!("forget {}", shell_word(self.player.as_str())));
                return Err(Failure::failed(unfinished).hint(format!("once that is mended, run `{again}`")));
            }
        };
        session.out.json(&accepted);
        let entry = Tone::Faint.of(format!("  entry {}", accepted.position()));
        session.out.line(Tone::Good.of("✓ ") + format!("Player {} is forgotten", self.player) + entry);
        Ok(Status::Success)
    }
}
