//! `play`. Every move is a command in the log, so a match can be left at any moment and taken up again.

use clap::Args;
use turnlog::{
    BotName, Error, JsonCommand, Move, Name, Recorded, Seat, SeatBot, Situation, Subscription, Version, Viewer, World,
};

use super::board::{board, standing};
use crate::{
    failure::{Failure, Outcome},
    keyboard::Keyboard,
    output::{self, Text, Tone},
    session::{Session, shell_word},
    status::Status,
    verbs::show::StreamArgs,
};

#[derive(Debug, Args)]
pub(crate) struct Play {
    #[command(flatten)]
    stream: StreamArgs,
    /// The seat to play
    #[arg(long, value_name = "NAME")]
    seat: Name,
    /// Hand the other seats to a bot, for the rest of the match
    #[arg(long, value_name = "BOT", num_args = 0..=1, require_equals = true, default_missing_value = "random")]
    bots: Option<BotName>,
}

impl Play {
    pub(crate) async fn run(self, session: &Session) -> Outcome {
        let (stream, signals) = (self.stream.id(session)?, session.listen_for_signals()?);
        let world = session.open_existing().await?;
        let told = world.head().await?.position();
        let is_running = world.situation(stream.clone()).of(&self.seat).await?.outcome().is_none();
        let seat = Seat::new(stream.clone(), self.seat);
        if is_running && let Some(bot) = self.bots {
            seat_bots(session, &world, &seat, &bot).await?;
        }
        let events = world.subscribe().stream(stream.clone()).seen_by(Viewer::Seat(seat.clone())).after(told);
        let mut sitting =
            Sitting { session, world: &world, seat: &seat, events, keyboard: Keyboard::new()?, told_version: None };
        let (is_over, status) = tokio::select! {
            is_over = sitting.play() => (is_over?, Status::Success),
            () = world.keep_time() => (false, Status::Failed),
            signal = signals.wait() => (false, Status::Stopped(signal)),
        };
        session.out.flush();
        if !is_over && !session.out.is_closed() {
            let words = format!(
                "play {} {} --seat {}",
                stream.kind(),
                shell_word(stream.id()),
                shell_word(seat.name().as_str())
            );
            output::tell(Tone::Warning.of("The match is saved. Go on with: ") + session.command_line(&words));
        }
        Ok(status)
    }
}

async fn seat_bots(session: &Session, world: &World, own: &Seat, bot: &BotName) -> Result<(), Failure> {
    let known: Vec<_> = session.builder.bots().map(BotName::as_str).collect();
    if !known.contains(&bot.as_str()) {
        return Err(Failure::invalid(format!("unknown bot `{bot}`; this program has {}", known.join(", "))));
    }
    for place in world.seats(own.stream().clone()).await? {
        // A bot that this program lacks would keep the player waiting for ever.
        let plays_by_itself = place.is_computer() && place.bot().is_none_or(|seated| known.contains(&seated.as_str()));
        if place.name() != own.name() && !plays_by_itself {
            world.submit(SeatBot::new(&Seat::new(own.stream().clone(), place.name().clone()), bot.clone())).await?;
        }
    }
    Ok(())
}

enum Choice {
    Listed(Move),
    Typed(Box<JsonCommand>),
}

struct Sitting<'a> {
    session: &'a Session,
    world: &'a World,
    seat: &'a Seat,
    events: Subscription,
    keyboard: Keyboard,
    /// The version of the last event that was printed.
    told_version: Option<Version>,
}

impl Sitting<'_> {
    /// Plays until the match is over, which gives `true`, or the player leaves it, which gives `false`.
    async fn play(&mut self) -> Result<bool, Failure> {
        let out = &self.session.out;
        while !out.is_closed() {
            let situation = self.world.situation(self.seat.stream().clone()).of(self.seat.name()).await?;
            while *self.told_version.get_or_insert(situation.version()) < situation.version() {
                let event = self.events.next().await;
                self.tell(event)?;
            }
            let now = self.world.now().await?;
            out.json(&situation);
            if situation.outcome().is_none() && !self.is_up(&situation) {
                out.line(standing(&situation, now));
                let event = out.flushing(self.events.next()).await;
                self.tell(event)?;
                continue;
            }
            out.line("");
            out.lines(board(&situation, now));
            if situation.outcome().is_some() {
                return Ok(true);
            }
            let (question, understand) =
                (Text::from("Your move"), |answer: &str| understand(self.session, &situation, answer));
            tokio::select! {
                biased;
                choice = self.keyboard.ask_as_typed(out, &question, understand) => match choice? {
                    Some(choice) => self.send(choice).await?,
                    None => return Ok(false),
                },
                event = self.events.next() => {
                    out.line("");
                    self.tell(event)?;
                }
            }
        }
        Ok(false)
    }

    fn is_up(&self, situation: &Situation) -> bool {
        let moves = situation.moves();
        match situation.waiting_for() {
            [] => moves.playing_on().next().is_some(),
            seats => seats.contains(self.seat.name()) && (!moves.as_slice().is_empty() || !moves.is_complete()),
        }
    }

    fn tell(&mut self, event: Option<Result<Recorded, Error>>) -> Result<(), Failure> {
        let event = event.unwrap_or(Err(Error::Closed))?;
        self.session.out.line(Tone::Faint.of("· ") + event.describe());
        self.told_version = self.told_version.max(Some(event.version()));
        Ok(())
    }

    /// Submits the player's move. A refusal is only a warning, since the match may have moved on while the player
    /// thought.
    async fn send(&self, choice: Choice) -> Result<(), Failure> {
        let submission = match choice {
            Choice::Listed(listed) => self.world.submit_move(&listed),
            Choice::Typed(command) => self.world.submit_parsed(*command),
        };
        match submission.sent_by(self.seat.clone()).await {
            Err(error) if error.is_refusal() => {
                self.session.out.flush();
                output::warn(error);
            }
            result => drop(result?),
        }
        Ok(())
    }
}

fn understand(session: &Session, situation: &Situation, answer: &str) -> Result<Choice, String> {
    if answer.starts_with('{') {
        return session
            .catalog
            .parse(answer)
            .map(|command| Choice::Typed(Box::new(command)))
            .map_err(|invalid| invalid.to_string());
    }
    let moves = situation.moves().as_slice();
    let listed = answer.parse::<usize>().ok().and_then(|number| moves.get(number.checked_sub(1)?));
    listed.cloned().map(Choice::Listed).ok_or_else(|| match moves.len() {
        0 => "Type a command as JSON, or q to leave.".to_owned(),
        last => format!("Type a number from 1 to {last}, a command as JSON, or q to leave."),
    })
}
