//! What is to happen without any caller: timers that will fall due, and bots whose move it is.

use std::time::Duration;

use turnlog_core::{BotName, Name, StreamId, Timestamp, Version};

use crate::{Halt, Registry, States};

/// One row of the agenda, the index by which timers and bots are found. It follows from its stream's state.
#[derive(Clone, PartialEq, Eq)]
pub struct Appointment {
    pub stream: StreamId,
    /// The version that it follows from.
    pub version: Version,
    pub errand: Errand,
    /// Nothing if it is due at once.
    pub due: Option<Timestamp>,
    /// When to try next, which is later than `due` while it is backed off.
    pub wake: Timestamp,
    /// How often in a row it has failed, or has fired and been due again.
    pub tries: u32,
    /// Why it is backed off.
    pub trouble: Option<String>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum Errand {
    /// With its command as JSON, which may hold secrets.
    Timer(String),
    Bot {
        seat: Name,
        bot: BotName,
    },
    /// The state cannot tell what is due. `trouble` says why.
    Unknown,
}

const FIRST_PAUSE: Duration = Duration::from_secs(1);
const LONGEST_PAUSE: Duration = Duration::from_secs(600);
/// How many timers of one aggregate may follow each other at once before they count as a loop.
const STEPS_AT_ONCE: u32 = 100;
/// The same for bots' moves while nobody is waited for, such as shuffling equipment about.
const IDLE_MOVES: u32 = 20;

impl Appointment {
    fn new(stream: &StreamId, version: Version, errand: Errand, due: Option<Timestamp>) -> Self {
        Self { stream: stream.clone(), version, errand, due, wake: due.unwrap_or_default(), tries: 0, trouble: None }
    }

    /// After one more failure.
    #[must_use]
    pub fn backed_off(&self, cause: String, now: Timestamp) -> Self {
        let failures = if self.trouble.is_some() { self.tries } else { 0 };
        let wake = now.plus(pause_after(failures)).max(self.due.unwrap_or_default());
        Self { wake, tries: failures.saturating_add(1), trouble: Some(cause), ..self.clone() }
    }

    /// Counts an appointment that is due as soon as `sent` has taken effect, and backs it off if that goes on and on.
    pub fn follow(&mut self, sent: &Self, now: Timestamp) {
        // A timer whose time moves forward within the past is making up for an outage, and will come to an end.
        let is_catching_up = sent.due < self.due && self.due < Some(now);
        let (allowed, trouble) = match (&sent.errand, &self.errand) {
            (Errand::Timer(_), Errand::Timer(_)) if self.wake <= now && !is_catching_up => {
                (STEPS_AT_ONCE, "timers have fired")
            }
            (Errand::Bot { .. }, Errand::Bot { .. }) => (IDLE_MOVES, "bots that nobody waits for have moved"),
            _ => return,
        };
        self.tries = sent.tries.saturating_add(1);
        if let Some(excess) = self.tries.checked_sub(allowed) {
            self.wake = now.plus(pause_after(excess));
            self.trouble = Some(format!("{trouble} {} times in a row, and it is still due", self.tries));
        }
    }
}

fn pause_after(failures: u32) -> Duration {
    FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(failures)).min(LONGEST_PAUSE)
}

impl std::fmt::Debug for Appointment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Appointment({}@{} at {}, {:?})", self.stream, self.version, self.wake, self.trouble)
    }
}

impl std::fmt::Debug for Errand {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Timer(_) => f.write_str("Timer(..)"),
            Self::Bot { seat, bot } => write!(f, "Bot({bot} at {seat})"),
            Self::Unknown => f.write_str("Unknown"),
        }
    }
}

impl Registry {
    /// Rises with whatever may change what is due or held for this kind. Nothing if it has no timers, seats or owner.
    pub fn agenda_edition(&self, kind: &str) -> Option<u64> {
        let traits =
            [self.match_type(kind).is_some(), self.timer_type(kind).is_some(), self.owned_type(kind).is_some()];
        let traits: u64 = traits.into_iter().map(u64::from).sum();
        let kind = self.kind(kind).filter(|_| traits > 0)?;
        // Versions count four times, more than the three traits together, so that dropping a trait in a new version
        // still raises the edition.
        Some(4 * (u64::from(kind.state_version) + u64::from(kind.rules_version)) + traits)
    }

    /// Each kind that has timers, seats or an owner, with its [edition](Registry::agenda_edition).
    pub fn agenda_editions(&self) -> impl Iterator<Item = (&'static str, u64)> {
        self.kinds().filter_map(|kind| Some((kind.name, self.agenda_edition(kind.name)?)))
    }

    /// The appointments of one stream. `states` has that stream and its [bots](super::bots_stream).
    ///
    /// If the stream is unreadable or its rules fail, it gets one [`Errand::Unknown`] with the cause, so that it is
    /// listed and other streams go on.
    pub fn appointments(&self, stream: &StreamId, states: &dyn States) -> Vec<Appointment> {
        self.try_appointments(stream, states).unwrap_or_else(|cause| {
            let version = states.folded(stream).map(|folded| folded.version).unwrap_or_default();
            vec![Appointment {
                trouble: Some(cause.to_string()),
                ..Appointment::new(stream, version, Errand::Unknown, None)
            }]
        })
    }

    fn try_appointments(&self, stream: &StreamId, states: &dyn States) -> Result<Vec<Appointment>, Halt> {
        let (folded, mut appointments) = (states.folded(stream)?, Vec::new());
        if let Some(due) = self.due(stream, &folded)? {
            let command = due.command().to_json(None).map_err(|cause| Halt::Bug(cause.to_string()))?;
            appointments.push(Appointment::new(stream, folded.version, Errand::Timer(command), due.time()));
        }
        let Some(state) = self.as_match(stream, &folded) else { return Ok(appointments) };
        // If the seats cannot be read, the timer must still fire.
        let mut places = match self.places(stream, states) {
            Err(_) if !appointments.is_empty() => return Ok(appointments),
            places => places?,
        };
        places.retain(|place| place.bot().is_some());
        // The store tells rows apart by their seat.
        places.sort_by(|one, other| one.name().cmp(other.name()));
        places.dedup_by(|one, other| one.name() == other.name());
        // If `is_up_to` fails, the turn is added anyway: it then fails in the same way, and is listed and tried again.
        for place in places {
            if let Some(bot) = place.bot()
                && state.is_up_to(place.name()).unwrap_or(true)
            {
                let errand = Errand::Bot { seat: place.name().clone(), bot: bot.clone() };
                appointments.push(Appointment::new(stream, folded.version, errand, None));
            }
        }
        Ok(appointments)
    }
}
