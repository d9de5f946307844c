//! Tells the operator what is due.

use schemars::JsonSchema;
use serde::Serialize;
use turnlog_engine::{Progress, Settings};
use turnlog_runtime::{Appointment, Errand, command_type_of};

use crate::{BotName, Name, StreamId, Task, Timestamp, World};

/// A timer that is running, or a bot whose move it is.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Timer {
    /// The aggregate that it belongs to.
    pub stream: StreamId,
    /// When it falls due. It is absent if that is at once.
    pub due: Option<Timestamp>,
    /// The type of a timer's command.
    pub command: Option<String>,
    /// The bot that is to move.
    pub bot: Option<BotName>,
    /// That bot's seat.
    pub seat: Option<Name>,
    /// How often in a row it has gone wrong.
    pub failures: u32,
    /// What went wrong last, or that this program lacks the bot.
    pub cause: Option<String>,
    /// When it is tried again after that. An aggregate that cannot be read is not.
    pub retry: Option<Timestamp>,
}

impl World {
    /// Up to `limit` timers: first those that fail, then those that are due soonest.
    ///
    /// It goes through all that are running. After an upgrade or an import it first finds them in the log.
    pub fn timers(&self, limit: usize) -> Task<Vec<Timer>> {
        Task::on(self, move |engine, observer| {
            while !engine.survey_agenda()? {
                Progress::report(observer, "timers", 0, None)?;
            }
            let (mut timers, mut after) = (Vec::new(), None);
            loop {
                let page = engine.appointments_after(after.as_ref())?;
                let last = page.last().map(|last| last.stream.clone());
                // Stops at an empty page, and also if a damaged stream name does not sort after the last, which would
                // loop for ever.
                let is_done = last <= after;
                if is_done || timers.len() / 2 > limit {
                    timers.sort_by_key(|timer: &Timer| (timer.cause.is_none(), timer.due));
                    timers.truncate(limit);
                }
                if is_done {
                    return Ok(timers);
                }
                timers.extend(page.into_iter().map(|appointment| Timer::of(appointment, engine.settings())));
                after = last;
            }
        })
    }
}

impl Timer {
    fn of(Appointment { stream, errand, due, wake, tries, trouble, .. }: Appointment, settings: &Settings) -> Self {
        let failures = if trouble.is_some() { tries } else { 0 };
        let retry = (failures > 0).then_some(wake);
        let timer = Self { stream, due, command: None, bot: None, seat: None, failures, cause: trouble, retry };
        match errand {
            Errand::Timer(command) => Self { command: Some(command_type_of(&command).to_owned()), ..timer },
            Errand::Bot { seat, bot } => {
                let unknown = (!settings.bots.contains_key(&bot)).then(|| format!("this program has no bot `{bot}`"));
                Self { cause: timer.cause.or(unknown), bot: Some(bot), seat: Some(seat), ..timer }
            }
            Errand::Unknown => timer,
        }
    }
}
