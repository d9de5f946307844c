use clap::Args;
use turnlog::{Timer, Timestamp};

use super::board::when;
use crate::{
    failure::Outcome,
    output::{self, Bar, Grid, Text, Tone, count},
    session::Session,
    status::Status,
};

#[derive(Debug, Args)]
pub(crate) struct Timers {
    /// At most this many: first those that fail, then those that are due soonest [default: 100, or all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Timers {
    pub(crate) async fn run(self, session: &Session) -> Outcome {
        let limit = self.limit.unwrap_or(if session.out.is_json() { usize::MAX } else { 100 });
        let (world, bar) = (session.open_existing().await?, Bar::new());
        let mut timers = world.timers(limit.saturating_add(1)).on_progress(bar.observer()).await?;
        drop(bar);
        let has_more = timers.len() > limit;
        timers.truncate(limit);
        session.out.json_lines(&timers);
        if timers.is_empty() && !has_more {
            session.out.line("No timer is running, and no bot is to move.");
            return Ok(Status::Success);
        }
        let now = world.now().await?;
        let rows = timers.iter().map(|timer| row(timer, now));
        session.out.lines(Grid::new(["stream", "sends", "due", "trouble"]).with_rows(rows));
        if has_more && !session.out.is_json() {
            session.out.flush();
            output::tell(Tone::Faint.of("There are more: raise --limit."));
        }
        Ok(Status::Success)
    }
}

fn row(timer: &Timer, now: Timestamp) -> [Text; 4] {
    let (sends, at_once) = match (&timer.command, &timer.bot, &timer.seat) {
        (Some(command), ..) => (command.clone(), "at once"),
        (_, Some(bot), Some(seat)) => (format!("the move of the bot {bot} as {seat}"), "at once"),
        _ => ("unknown".to_owned(), "unknown"),
    };
    let mut trouble = timer.cause.as_ref().map(|cause| Tone::Bad.of(cause)).unwrap_or_default();
    if let Some(retry) = timer.retry {
        let failures = count(timer.failures.into(), "try", "tries");
        trouble = trouble + Tone::Faint.of(format!("; after {failures}, the next is {}", when(retry, now)));
    }
    [
        Tone::Strong.of(&timer.stream),
        sends.into(),
        timer.due.map_or(at_once.to_owned(), |due| when(due, now)).into(),
        trouble,
    ]
}
