use std::{
    str::FromStr,
    time::{SystemTime, UNIX_EPOCH},
};

use clap::{Args, ValueHint, value_parser};
use turnlog::{BotName, Chances, Invalid, Name};

use crate::{
    failure::Outcome,
    input::Input,
    output::{Bar, Grid, Output, Tone, count, gauge, grouped},
    session::Session,
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Simulate {
    /// Commands as JSON that set a match up, or - for standard input. Nothing is stored
    #[arg(value_hint = ValueHint::FilePath)]
    file: Input,
    /// How many matches to play
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = value_parser!(u64).range(1..))]
    matches: u64,
    /// Repeats an earlier run [default: a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Leave a match unfinished after this many moves and timers
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    max_moves: u64,
    /// Have one of this program's bots play a seat; repeat it for more [default: random]
    #[arg(long, value_name = "SEAT=BOT")]
    bot: Vec<SeatedBot>,
}

#[derive(Debug, Clone)]
struct SeatedBot(Name, BotName);

impl FromStr for SeatedBot {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let (seat, bot) = text.rsplit_once('=').ok_or_else(|| Invalid::new("write SEAT=BOT"))?;
        Ok(Self(seat.parse()?, bot.parse()?))
    }
}

impl Simulate {
    pub(crate) async fn run(self, session: &Session) -> Outcome {
        let mut script = Vec::new();
        for command in session.catalog.script(self.file.open()?) {
            script.push(command.map_err(|cause| self.file.unreadable(&cause))??);
        }
        // The default seed has at most six digits, so that it is easy to type again as `--seed`.
        let any_seed = || SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.subsec_micros().into());
        let mut simulation = session
            .builder
            .simulate(script)
            .matches(self.matches)
            .seed(self.seed.unwrap_or_else(any_seed))
            .max_moves(self.max_moves);
        for SeatedBot(seat, bot) in self.bot {
            simulation = simulation.bot(seat, bot);
        }
        let bar = Bar::new();
        let chances = simulation.on_progress(bar.observer()).await?;
        drop(bar);
        session.out.json(&chances);
        print(&session.out, &chances, self.max_moves);
        Ok(Status::Success)
    }
}

fn print(out: &Output, chances: &Chances, max_moves: u64) {
    let percent = |share: f64| format!("{:.1}%", share * 100.0);
    let rows = chances.seats.iter().map(|seat| {
        let interval = format!("{} to {}", percent(seat.low), percent(seat.high));
        [
            Tone::Strong.of(&seat.seat),
            (&seat.bot).into(),
            grouped(seat.wins).into(),
            percent(seat.share).into(),
            interval.into(),
            gauge(Tone::Accent, seat.share, 20),
        ]
    });
    out.lines(Grid::new(["seat", "bot", ">wins", ">share", "95% interval", ""]).with_rows(rows));
    let (matches, Chances { seed, mean_length, .. }) = (count(chances.matches, "match", "matches"), chances);
    out.line(format!("{matches} of {mean_length:.1} moves on average, with --seed {seed}"));
    let limit = format!("met the limit of {} unfinished", count(max_moves, "move", "moves"));
    let rest = [
        (chances.draws, "had no single winner"),
        (chances.cancelled, "cancelled"),
        (chances.unfinished, &*limit),
        (chances.stuck, "stopped with no move and no timer"),
    ];
    for (matches, what) in rest.into_iter().filter(|&(matches, _)| matches > 0) {
        out.line(format!("{} {what}", grouped(matches)));
    }
}
