//! Decides one entry's command again, and compares the outcome with the entry.

use serde_json::Value;
use turnlog_core::{Context, Seed, Timestamp, Unreadable};
use turnlog_runtime::{Entry, Halt, LoggedEvent, ReadyCommand, Registry, States, StoredEvent};

/// The rules version that an entry is decided under.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Under {
    Recorded,
    /// Only a refusal or other events count then, since newer rules may use another right, or a seed.
    Newest,
}

/// Why an entry is not found good.
pub(super) enum Objection {
    /// This program lacks what it would take to tell. `lack` is the same for all entries that need the same.
    Unknown {
        lack: String,
        message: String,
    },
    Wrong {
        message: String,
        expected: Vec<StoredEvent>,
    },
}

impl Objection {
    fn wrong(message: impl Into<String>) -> Self {
        Self::Wrong { message: message.into(), expected: Vec::new() }
    }

    fn lacking(lack: String) -> Self {
        Self::Unknown { message: format!("this program lacks {lack}"), lack }
    }
}

impl From<Unreadable> for Objection {
    fn from(cause: Unreadable) -> Self {
        if cause.is_unknown() {
            Self::Unknown { lack: cause.event_type().to_owned(), message: cause.to_string() }
        } else {
            Self::wrong(cause.to_string())
        }
    }
}

pub(super) fn judge(
    registry: &Registry,
    states: &dyn States,
    entry: &Entry,
    time: Timestamp,
    under: Under,
) -> Result<(), Objection> {
    let name = entry.command_type();
    let Some(command_type) = registry.command(name) else {
        return Err(match (registry.relative_of(name), name.split_once('.')) {
            _ if name.is_empty() => Objection::wrong("the command cannot be read: it does not begin with its type"),
            (None, Some((family, _))) => Objection::lacking(format!("the rules of the `{family}.*` commands")),
            _ => Objection::lacking(format!("the command `{name}`")),
        });
    };
    if entry.rules > command_type.rules_version {
        return Err(Objection::lacking(format!("version {} of the rules `{}`", entry.rules, command_type.rule_set)));
    }
    let command = ReadyCommand::from_stored(command_type, entry.command.clone(), entry.rules)
        .and_then(|command| if under == Under::Newest { command.modernized() } else { Ok(command) })
        .map_err(|cause| Objection::wrong(format!("the command `{name}` cannot be read: {cause}")))?;
    let caller = entry.read_caller().map_err(Objection::wrong)?;
    let seed = entry.seed.as_ref().and_then(|seed| seed.parse::<Seed>().ok());
    let rules = if under == Under::Newest { command_type.rules_version } else { entry.rules };
    let context = Context::new(time, rules, seed.unwrap_or([0; 32].into())).sent_by(caller.clone());
    let proposal = registry.decide(&command, states, context).map_err(|halt| match halt {
        Halt::Bug(cause) => Objection::wrong(format!("the rules fail on `{name}`: {cause}")),
        refusal => Objection::wrong(format!("the rules refuse this `{name}`: {refusal}")),
    })?;
    if under == Under::Recorded && proposal.caller != caller {
        return Err(Objection::wrong(format!(
            "this `{name}` names {caller} as its caller, which would be {}",
            proposal.caller
        )));
    }
    if under == Under::Recorded && proposal.seed != seed {
        let cause = if seed.is_some() { "uses no seed, but the entry has one" } else { "needs a seed" };
        return Err(Objection::wrong(format!("this `{name}` {cause}")));
    }
    let message = match first_difference(registry, entry, &proposal.events) {
        Ok(None) => return Ok(()),
        Ok(Some(ordinal)) => format!("the rules give other events for this `{name}`, from event number {ordinal} on"),
        Err(cause) if cause.is_unknown() => return Err(cause.into()),
        Err(cause) => cause.to_string(),
    };
    Err(Objection::Wrong { message, expected: proposal.events })
}

fn first_difference(registry: &Registry, entry: &Entry, expected: &[StoredEvent]) -> Result<Option<usize>, Unreadable> {
    for (ordinal, (stored, expected)) in (1..).zip(entry.logged_events().zip(expected)) {
        if stored.event != expected && !means_the_same(registry, &stored, expected)? {
            return Ok(Some(ordinal));
        }
    }
    Ok((entry.events.len() != expected.len()).then(|| entry.events.len().min(expected.len()) + 1))
}

/// Whether `stored` is `expected` as an earlier release wrote it.
fn means_the_same(registry: &Registry, stored: &LoggedEvent<'_>, expected: &StoredEvent) -> Result<bool, Unreadable> {
    let modern = registry.kind_of(stored)?.modernize(stored)?;
    // Reading drops unknown fields and cleans values, but the history would show them as they are stored.
    let holds_nothing_else = || match (serde_json::from_str(&stored.event.data), serde_json::from_str(&modern.data)) {
        (Ok(stored), Ok(modern)) => is_part_of(&stored, &modern),
        _ => false,
    };
    Ok(modern == *expected && (stored.event.schema != modern.schema || holds_nothing_else()))
}

/// Whether `whole` is `part`, perhaps with more fields, such as ones that have a default.
fn is_part_of(part: &Value, whole: &Value) -> bool {
    match (part, whole) {
        (Value::Object(part), Value::Object(whole)) => {
            part.iter().all(|(name, part)| whole.get(name).is_some_and(|whole| is_part_of(part, whole)))
        }
        (Value::Array(part), Value::Array(whole)) => {
            part.len() == whole.len() && part.iter().zip(whole).all(|(part, whole)| is_part_of(part, whole))
        }
        _ => part == whole,
    }
}
