//! `duel play`. Every step is a command in the log, so a duel can be left at any moment and taken up again.

mod bout;
mod keyboard;
mod setup;

use clap::Args;
use turnlog::{
    Id,
    duel::{Duel, Side},
};

use self::{bout::Bout, keyboard::Keyboard, setup::Setup};
use crate::{
    failure::{Failure, Outcome, Status},
    output::{self, Tone},
    session::{Session, shell_word},
    signals::Signals,
};

/// The entries' `actor`.
const ACTOR: &str = "duel play";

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
            return Err(Failure::new(Status::Invalid, "the computer leads the defender, unless --two-player is given"));
        }
        let mut keyboard = Keyboard::new()?;
        let (world, duel) = match self.id {
            Some(duel) => (session.open_existing().await?, duel),
            None => match self.setup.start(session, &mut keyboard).await? {
                Some(started) => started,
                None => return Ok(Status::Success),
            },
        };
        let (signals, id) = (Signals::listen()?, shell_word(duel.as_str()));
        let pauses = !self.fast && session.out.is_terminal() && !session.out.is_json();
        let bout = Bout::join(&session.out, &world, &duel, self.side, pauses).await?;
        let played = tokio::select! {
            has_ended = bout.play(&mut keyboard) => has_ended?.then_some(()).ok_or(Status::Success),
            signal = signals.wait() => Err(Status::Stopped(signal)),
        };

        session.out.line("");
        session.out.flush();
        let Err(status) = played else {
            let check = session.command_line(&format!("duel receipt {id} | {} duel verify -", session.program.name));
            session.out.line(Tone::Faint.of("Check the dice: ") + check);
            return Ok(Status::Success);
        };
        let side = self.side.map(|side| format!(" --side {side}")).unwrap_or_default();
        let resume = session.command_line(&format!("duel play {id}{side}"));
        if !session.out.is_closed() {
            output::tell(Tone::Warning.of("The duel is saved. Go on with: ") + resume);
        }
        Ok(status)
    }
}

fn random<const BYTES: usize>() -> Result<[u8; BYTES], Failure> {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).map_err(|cause| Failure::new(Status::Failed, format!("no random numbers: {cause}")))?;
    Ok(bytes)
}
