//! `duel play`. Every step is a command in the log, so a duel can be left at any moment and taken up again.

mod bout;

mod setup;
mod submitting;

use clap::Args;
use turnlog::{
    Id,
    duel::{Duel, Side},
};

use self::{bout::Bout, setup::Setup};
use crate::{
    failure::{Failure, Outcome},
    keyboard::Keyboard,
    output::{self, Tone},
    session::{Session, shell_word},
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Play {
    /// A stored duel to go on with [default: a new one, between generals of the roster]
    #[arg(conflicts_with_all = ["attacker", "defender", "two_player", "seed", "tuning"])]
    id: Option<Id<Duel>>,
    #[command(flatten)]
    setup: Setup,
    /// Choose only for `attacker` or `defender`, while the other player chooses elsewhere
    #[arg(long)]
    side: Option<Side>,
    /// Do not pause between turns
    #[arg(long)]
    fast: bool,
}

impl Play {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        if self.id.is_none() && self.side == Some(Side::Defender) && !self.setup.two_player {
            return Err(Failure::invalid("the computer leads the defender, unless --two-player is given"));
        }
        let mut keyboard = Keyboard::new()?;
        let (world, duel) = match self.id {
            Some(duel) => (session.open_existing().await?, duel),
            None => match self.setup.start(session, &mut keyboard).await? {
                Some(started) => started,
                None => return Ok(Status::Success),
            },
        };
        let (signals, id) = (session.listen_for_signals()?, shell_word(duel.as_str()));
        let pauses = !self.fast && session.out.is_terminal() && !session.out.is_json();
        let bout = Bout::join(&session.out, &world, &duel, self.side, pauses).await?;
        let (has_ended, status) = tokio::select! {
            has_ended = bout.play(&mut keyboard) => (has_ended?, Status::Success),
            signal = signals.wait() => (false, Status::Stopped(signal)),
        };

        session.out.line("");
        session.out.flush();
        if has_ended {
            let check = session.command_line(&format!("duel receipt {id} | {} duel verify -", session.name));
            session.out.line(Tone::Faint.of("Check the dice: ") + check);
            return Ok(status);
        }
        let side = self.side.map(|side| format!(" --side {side}")).unwrap_or_default();
        let resume = session.command_line(&format!("duel play {id}{side}"));
        if !session.out.is_closed() {
            output::tell(Tone::Warning.of("The duel is saved. Go on with: ") + resume);
        }
        Ok(status)
    }
}
