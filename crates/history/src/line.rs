use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use turnlog_core::{Column, Position, Query, Recorded, Row, StreamId, Table, Timestamp, Unreadable, Version};

/// One event, told in a sentence: a row of `view_history`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct HistoryLine {
    /// The stream that the event belongs to.
    stream: StreamId,
    /// Its place in that stream.
    version: Version,
    /// The position of its entry.
    position: Position,
    /// The time of its entry.
    time: Timestamp,
    /// Its type, such as `game.started`.
    #[serde(rename = "type")]
    event_type: String,
    /// What happened, in a sentence.
    text: String,
    /// Its fields without their secrets, or null if this program cannot read the event.
    #[schemars(with = "Option<serde_json::Map<String, serde_json::Value>>")]
    data: Box<RawValue>,
}

impl Row for HistoryLine {
    const TABLE: Table = Table::new(
        "history",
        &[
            Column::text("stream").key(),
            Column::integer("version").key(),
            Column::integer("position"),
            Column::text("time"),
            Column::text("type"),
            Column::text("text"),
            Column::json("data"),
        ],
    )
    .per_event();
}

impl HistoryLine {
    /// The lines of one stream, oldest first. It takes a [`StreamId`] or an [`Id`](turnlog_core::Id).
    pub fn of(stream: impl Into<StreamId>) -> Query<Self> {
        Query::all().equal("stream", stream.into()).ascending("version")
    }

    pub(crate) fn telling(event: &Recorded) -> Self {
        Self {
            stream: event.stream().clone(),
            version: event.version(),
            position: event.position(),
            time: event.time(),
            event_type: event.event_type().to_owned(),
            text: storable(event.describe()),
            data: event.data().to_owned(),
        }
    }

    /// Leaves out the event's data, since nothing says which parts of it are secret.
    pub(crate) fn placeholder(event: &Unreadable) -> Self {
        let reason = if event.is_unknown() { "its type or schema is unknown here" } else { "it is damaged" };
        Self {
            stream: event.stream().clone(),
            version: event.version(),
            position: event.position(),
            time: event.time(),
            event_type: storable(event.event_type().to_owned()),
            text: format!("The event at position {} cannot be read by this program: {reason}", event.position()),
            data: RawValue::NULL.to_owned(),
        }
    }

    /// The stream that the event belongs to.
    pub fn stream(&self) -> &StreamId {
        &self.stream
    }

    /// Its place in that stream.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The position of its entry.
    pub fn position(&self) -> Position {
        self.position
    }

    /// The time of its entry.
    pub fn time(&self) -> Timestamp {
        self.time
    }

    /// Its type, such as `game.started`.
    pub fn event_type(&self) -> &str {
        &self.event_type
    }

    /// What happened, in a sentence.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its fields as a JSON object, without their secrets. It is `null` if this program cannot read the event.
    pub fn data(&self) -> &RawValue {
        &self.data
    }
}

/// A text column cannot hold U+0000, and one such sentence must not stall the history of every stream.
fn storable(text: String) -> String {
    if text.contains('\0') { text.replace('\0', "\u{fffd}") } else { text }
}
