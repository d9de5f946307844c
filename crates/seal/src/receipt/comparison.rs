//! Holds a receipt against the log. The program that signed it may have had other schemas, or a game that this one lacks.

use serde_json::{Value, json};
use turnlog_core::{MatchOutcome, Position, Viewer};
use turnlog_runtime::{Folded, LoggedEvent, Registry, StoredEvent, store::TimedEvent};

use super::{MatchReceipt, body::ListedEvent};

/// The first thing in a receipt that the log does not bear out.
#[derive(Debug)]
pub struct Contradiction {
    /// Where the receipt has it.
    pub position: Position,
    /// What differs.
    pub cause: String,
    /// Its data in the receipt, and in the log.
    pub data: (String, Option<String>),
    /// Whether this program merely cannot tell.
    pub is_undecided: bool,
}

impl MatchReceipt {
    /// `logged` are the events that the log has of its stream. Those after the receipt's last do not matter.
    #[doc(hidden)]
    pub fn contradiction(&self, registry: &Registry, logged: &[TimedEvent]) -> Option<Contradiction> {
        self.other_event(registry, logged).or_else(|| self.other_outcome(registry, logged))
    }

    /// Nothing if this program cannot fold the match, as when it lacks the game.
    fn other_outcome(&self, registry: &Registry, logged: &[TimedEvent]) -> Option<Contradiction> {
        let mut folded = Folded::default();
        for event in logged.iter().take(self.body.events.len()) {
            folded.apply(registry, &event.logged()).ok()?;
        }
        let outcome = registry.as_match(self.stream(), &folded)?.outcome().ok()?;
        let stated = MatchOutcome::from(&self.body.outcome);
        (outcome.as_ref() != Some(&stated)).then(|| Contradiction {
            position: folded.position,
            cause: "its events do not lead to the outcome that it states".to_owned(),
            data: (json!(stated).to_string(), outcome.map(|outcome| json!(outcome).to_string())),
            is_undecided: false,
        })
    }

    fn other_event(&self, registry: &Registry, logged: &[TimedEvent]) -> Option<Contradiction> {
        let viewer = self.body.viewer();
        self.body.events.iter().enumerate().find_map(|(index, listed)| {
            let logged = logged.get(index).map(TimedEvent::logged);
            let (cause, is_undecided) = match &logged {
                None => ("the log lacks it".to_owned(), false),
                Some(logged) if !is_at_the_same_place(listed, logged) => {
                    let LoggedEvent { position, time, event } = logged;
                    (format!("the log has a `{}` at position {position} and time {time}", event.event_type), false)
                }
                Some(logged) => match has_the_same_data(registry, listed, logged, &viewer) {
                    Some(true) => return None,
                    Some(false) => ("the log has other data".to_owned(), false),
                    None => ("this program cannot read its schema".to_owned(), true),
                },
            };
            let ListedEvent { version, position, time, event_type, data, .. } = listed;
            let cause = format!("its event {version} is a `{event_type}` at time {time}, but {cause}");
            let data = (data.to_string(), logged.map(|logged| logged.event.data.clone()));
            Some(Contradiction { position: *position, cause, data, is_undecided })
        })
    }
}

fn is_at_the_same_place(listed: &ListedEvent<Value>, logged: &LoggedEvent<'_>) -> bool {
    (listed.version, listed.position, &listed.event_type)
        == (logged.event.version, logged.position, &logged.event.event_type)
        && logged.time.parse() == Ok(listed.time)
}

fn has_the_same_data(
    registry: &Registry,
    listed: &ListedEvent<Value>,
    logged: &LoggedEvent<'_>,
    viewer: &Viewer,
) -> Option<bool> {
    let stored = serde_json::from_str(&logged.event.data).unwrap_or_default();
    let Ok(seen) = read(registry, logged, viewer) else {
        return (listed.schema == logged.event.schema).then(|| is_but_for_secrets(&listed.data, &stored));
    };
    if seen == listed.data {
        return Some(true);
    }
    if !registry.can_read(&listed.event_type, listed.schema) {
        return None;
    }
    let event = StoredEvent { schema: listed.schema, data: listed.data.to_string(), ..logged.event.clone() };
    match read(registry, &LoggedEvent { event: &event, ..*logged }, viewer) {
        // Today's rules may show the seat more than those of the receipt did, so the public's view counts too.
        Ok(claimed) => Some(claimed == seen || read(registry, logged, &Viewer::Public) == Ok(claimed)),
        Err(()) => (listed.schema == logged.event.schema).then(|| is_but_for_secrets(&listed.data, &stored)),
    }
}

fn read(registry: &Registry, logged: &LoggedEvent<'_>, viewer: &Viewer) -> Result<Value, ()> {
    serde_json::from_str(registry.read_event(logged, viewer).map_err(drop)?.data().get()).map_err(drop)
}

/// Whether `shown` equals `stored` wherever it is not `null`. Without the game's types, any `null` may be a withheld
/// secret.
fn is_but_for_secrets(shown: &Value, stored: &Value) -> bool {
    match (shown, stored) {
        (Value::Null, _) => true,
        (Value::Array(shown), Value::Array(stored)) => {
            shown.len() == stored.len() && shown.iter().zip(stored).all(|(one, other)| is_but_for_secrets(one, other))
        }
        (Value::Object(shown), Value::Object(stored)) => {
            let is_stored = |(name, one)| stored.get(name).is_some_and(|other| is_but_for_secrets(one, other));
            shown.len() == stored.len() && shown.iter().all(is_stored)
        }
        _ => shown == stored,
    }
}
