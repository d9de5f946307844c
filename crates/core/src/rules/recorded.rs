//! Events as their readers get them from the log.

use std::{any::Any, fmt, sync::Arc};

use serde::{Serialize, Serializer, ser::SerializeStruct};
use serde_json::value::RawValue;

use crate::{
    Aggregate, Position, StreamId, Timestamp, Version,
    runtime::{AnyEvent, LoggedEvent},
};

/// An event from the log, in today's schema, without the secrets that its viewer may not see.
#[derive(Debug, Clone)]
pub struct Recorded {
    pub(crate) position: Position,
    pub(crate) time: Timestamp,
    pub(crate) stream: StreamId,
    pub(crate) version: Version,
    pub(crate) event_type: Arc<str>,
    pub(crate) data: Box<RawValue>,
    pub(crate) event: Arc<dyn AnyEvent>,
}

impl Recorded {
    /// The typed event, if it happened to an `A`.
    pub fn of<A: Aggregate>(&self) -> Option<&A::Event> {
        (&*self.event as &dyn Any).downcast_ref().filter(|_| self.stream.kind() == A::KIND)
    }

    /// The position of its entry.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The time of its entry.
    pub fn time(&self) -> Timestamp {
        self.time
    }

    /// The stream that it belongs to.
    pub fn stream(&self) -> &StreamId {
        &self.stream
    }

    /// Its place in that stream.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Its type, such as `game.started`.
    pub fn event_type(&self) -> &str {
        &self.event_type
    }

    /// Its fields as a JSON object.
    pub fn data(&self) -> &RawValue {
        &self.data
    }

    /// What happened, in a sentence.
    pub fn describe(&self) -> String {
        self.event.sentence()
    }
}

impl Serialize for Recorded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Recorded", 7)?;
        fields.serialize_field("position", &self.position)?;
        fields.serialize_field("time", &self.time)?;
        fields.serialize_field("stream", &self.stream)?;
        fields.serialize_field("version", &self.version)?;
        fields.serialize_field("type", &self.event_type)?;
        fields.serialize_field("text", &self.describe())?;
        fields.serialize_field("data", &self.data)?;
        fields.end()
    }
}

/// An event in the log that this program cannot read: it is damaged, or of a type or schema that the program lacks.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the event `{}` of {} at position {} cannot be read: {}", .0.event_type, .0.stream, .0.position, .0.cause)]
pub struct Unreadable(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    position: Position,
    time: Timestamp,
    stream: StreamId,
    version: Version,
    event_type: String,
    unknown: bool,
    cause: String,
}

impl Unreadable {
    pub(crate) fn damaged(logged: &LoggedEvent<'_>, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details {
            position: logged.position,
            time: logged.time.parse().unwrap_or_default(),
            stream: logged.event.stream.clone(),
            version: logged.event.version,
            event_type: logged.event.event_type.clone(),
            unknown: false,
            cause: cause.to_string(),
        }))
    }

    pub(crate) fn unknown(logged: &LoggedEvent<'_>, cause: impl fmt::Display) -> Self {
        let mut unreadable = Self::damaged(logged, cause);
        unreadable.0.unknown = true;
        unreadable
    }

    /// The position of its entry.
    pub fn position(&self) -> Position {
        self.0.position
    }

    /// The time of its entry, or the start of 1970 if that is damaged too.
    pub fn time(&self) -> Timestamp {
        self.0.time
    }

    /// The stream that it belongs to.
    pub fn stream(&self) -> &StreamId {
        &self.0.stream
    }

    /// Its place in that stream.
    pub fn version(&self) -> Version {
        self.0.version
    }

    /// Its type, such as `game.started`.
    pub fn event_type(&self) -> &str {
        &self.0.event_type
    }

    /// Whether its type or schema is unknown here, so that another program may well read it.
    pub fn is_unknown(&self) -> bool {
        self.0.unknown
    }
}
