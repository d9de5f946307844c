use std::{fmt, sync::OnceLock};

use schemars::JsonSchema;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use turnlog_core::erased::PersonalValues;
use turnlog_engine::Committed;
use turnlog_runtime::Entry;

use crate::{Caller, Catalog, Position, Recorded, StreamId, SubmitError, Unreadable, Version, Viewer};

/// A command that is on disk, with what came of it.
///
/// As JSON it is `{"status":"accepted","position":8,"events":[…]}`, with `"repeat":true` if it is a repeat.
#[derive(Clone)]
pub struct Accepted {
    entry: Entry,
    is_repeat: bool,
    personal: PersonalValues,
    catalog: Catalog,
    viewer: Viewer,
    /// Decoded on first use, since many callers want only the position.
    events: OnceLock<Vec<Recorded>>,
}

impl Accepted {
    pub(super) fn new(committed: Committed, catalog: Catalog, viewer: Option<Viewer>) -> Result<Self, SubmitError> {
        let Committed { entry, is_repeat, personal } = committed;
        let callers_seat = || Some(Viewer::Seat(entry.read_caller().ok()?.seat()?));
        let viewer = viewer.or_else(callers_seat).unwrap_or_default();
        let mut accepted = Self { entry, is_repeat, personal, catalog, viewer, events: OnceLock::new() };
        // The writer has just read a new entry's events, but an old entry may be damaged or a newer program's.
        if is_repeat {
            accepted.events = accepted.read().collect::<Result<Vec<_>, _>>().map_err(SubmitError::Unreadable)?.into();
        }
        Ok(accepted)
    }

    fn read(&self) -> impl Iterator<Item = Result<Recorded, Unreadable>> {
        let Catalog(registry) = &self.catalog;
        let events = self.entry.logged_events().map(|logged| registry.read_event(&logged, &self.viewer));
        events.map(|event| Ok(registry.show_event(event?, &self.personal)))
    }

    /// Its entry's position in the log.
    pub fn position(&self) -> Position {
        self.entry.position
    }

    /// Whether it was accepted earlier under the same key, so that nothing was written now.
    pub fn is_repeat(&self) -> bool {
        self.is_repeat
    }

    /// Its events, in order, without the secrets that its [viewer](crate::Submission::seen_by) may not see.
    pub fn events(&self) -> &[Recorded] {
        let report = |cause: &Unreadable| tracing::error!(%cause, "an event does not read back without its secrets");
        self.events.get_or_init(|| self.read().filter_map(|event| event.inspect_err(report).ok()).collect())
    }

    /// Who sent it, with the right that they used: a player who moved has gained the seat.
    ///
    /// There is none only if it repeats an entry whose caller is damaged.
    pub fn caller(&self) -> Option<Caller> {
        self.entry.read_caller().ok()
    }

    /// Leaves out the events of each stream that `is_shown` refuses, before it is passed on to somebody.
    #[must_use]
    pub fn showing(self, mut is_shown: impl FnMut(&StreamId) -> bool) -> Self {
        let events: Vec<_> = self.events().iter().filter(|event| is_shown(event.stream())).cloned().collect();
        Self { events: events.into(), ..self }
    }
}

/// A command that is on disk.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Accepted")]
struct Outcome<'a> {
    #[schemars(extend("const" = "accepted"))]
    status: &'a str,
    /// Its entry's position in the log.
    position: Position,
    /// Present if it was accepted earlier under the same key, so that nothing was written now.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    repeat: bool,
    /// What came of it, without secrets.
    events: Vec<NewEvent<'a>>,
}

/// An event of an accepted command.
#[derive(Serialize, JsonSchema)]
struct NewEvent<'a> {
    stream: &'a StreamId,
    version: Version,
    r#type: &'a str,
    #[schemars(with = "serde_json::Map<String, serde_json::Value>")]
    data: &'a RawValue,
}

impl<'a> NewEvent<'a> {
    fn of(event: &'a Recorded) -> Self {
        Self { stream: event.stream(), version: event.version(), r#type: event.event_type(), data: event.data() }
    }
}

impl Serialize for Accepted {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let events = self.events().iter().map(NewEvent::of).collect();
        Outcome { status: "accepted", position: self.position(), repeat: self.is_repeat, events }.serialize(serializer)
    }
}

impl JsonSchema for Accepted {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        Outcome::schema_name()
    }

    fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
        Outcome::json_schema(generator)
    }
}

impl fmt::Debug for Accepted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Accepted").field("position", &self.position()))
            .field("is_repeat", &self.is_repeat)
            .field("events", &self.entry.events)
            .finish()
    }
}
