//! Events as their readers get them from the log.

use std::{
    any::Any,
    fmt,
    sync::{Arc, OnceLock},
};

use serde::{Serialize, Serializer, ser::SerializeStruct};
use serde_json::value::RawValue;

use crate::{
    Aggregate, Position, StreamId, Timestamp, Version,
    erased::{AnyEvent, EventLabel},
};

/// An event from the log, in today's schema, without the secrets that its viewer may not see.
#[derive(Debug, Clone)]
pub struct Recorded(Arc<Decoded>);

#[derive(Debug)]
struct Decoded {
    label: EventLabel,
    data: Box<RawValue>,
    event: Arc<dyn AnyEvent>,
    /// In place of the event's own, once personal values have been put in.
    sentence: Option<String>,
    json: OnceLock<String>,
}

impl Recorded {
    #[doc(hidden)]
    pub fn new(label: EventLabel, data: Box<RawValue>, event: Arc<dyn AnyEvent>) -> Self {
        Self(Arc::new(Decoded { label, data, event, sentence: None, json: OnceLock::new() }))
    }

    #[doc(hidden)]
    pub fn shown_as(&self, data: Box<RawValue>, event: Option<Arc<dyn AnyEvent>>, sentence: Option<String>) -> Self {
        let (label, event) = (self.0.label.clone(), event.unwrap_or_else(|| self.0.event.clone()));
        Self(Arc::new(Decoded { label, data, event, sentence, json: OnceLock::new() }))
    }

    /// The typed event, if it happened to an `A`.
    pub fn of<A: Aggregate>(&self) -> Option<&A::Event> {
        (&*self.0.event as &dyn Any).downcast_ref().filter(|_| self.0.label.stream.kind() == A::KIND)
    }

    /// The position of its entry.
    pub fn position(&self) -> Position {
        self.0.label.position
    }

    /// The time of its entry.
    pub fn time(&self) -> Timestamp {
        self.0.label.time
    }

    /// The stream that it belongs to.
    pub fn stream(&self) -> &StreamId {
        &self.0.label.stream
    }

    /// Its place in that stream.
    pub fn version(&self) -> Version {
        self.0.label.version
    }

    /// Its type, such as `game.started`.
    pub fn event_type(&self) -> &str {
        &self.0.label.event_type
    }

    /// Its fields as a JSON object.
    pub fn data(&self) -> &RawValue {
        &self.0.data
    }

    /// What happened, in a sentence.
    pub fn describe(&self) -> String {
        self.0.sentence.clone().unwrap_or_else(|| self.0.event.sentence())
    }

    /// All of it as the JSON object that it serializes to. That is made once for all subscribers who share the event.
    pub fn json(&self) -> &str {
        self.0.json.get_or_init(|| serde_json::to_string(self).unwrap_or_default())
    }
}

impl Serialize for Recorded {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Recorded", 7)?;
        fields.serialize_field("position", &self.0.label.position)?;
        fields.serialize_field("time", &self.0.label.time)?;
        fields.serialize_field("stream", &self.0.label.stream)?;
        fields.serialize_field("version", &self.0.label.version)?;
        fields.serialize_field("type", &self.0.label.event_type)?;
        fields.serialize_field("text", &self.describe())?;
        fields.serialize_field("data", &self.0.data)?;
        fields.end()
    }
}

/// An event in the log that this program cannot read: it is damaged, or of a type or schema that the program lacks.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the event `{}` of {} at position {} cannot be read: {}", .0.label.event_type, .0.label.stream, .0.label.position, .0.cause)]
pub struct Unreadable(Box<Details>);

#[derive(Debug, Clone, PartialEq, Eq)]
struct Details {
    label: EventLabel,
    unknown: bool,
    cause: String,
}

impl Unreadable {
    #[doc(hidden)]
    pub fn damaged(label: EventLabel, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { label, unknown: false, cause: cause.to_string() }))
    }

    #[doc(hidden)]
    pub fn unknown(label: EventLabel, cause: impl fmt::Display) -> Self {
        Self(Box::new(Details { label, unknown: true, cause: cause.to_string() }))
    }

    /// The position of its entry.
    pub fn position(&self) -> Position {
        self.0.label.position
    }

    /// The time of its entry, or the start of 1970 if that is damaged too.
    pub fn time(&self) -> Timestamp {
        self.0.label.time
    }

    /// The stream that it belongs to.
    pub fn stream(&self) -> &StreamId {
        &self.0.label.stream
    }

    /// Its place in that stream.
    pub fn version(&self) -> Version {
        self.0.label.version
    }

    /// Its type, such as `game.started`.
    pub fn event_type(&self) -> &str {
        &self.0.label.event_type
    }

    /// Whether its type or schema is unknown here, so that another program may well read it.
    pub fn is_unknown(&self) -> bool {
        self.0.unknown
    }
}
