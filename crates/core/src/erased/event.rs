use std::{any::Any, fmt, sync::Arc};

use crate::{Event, Impossible, Position, Seat, StreamId, Timestamp, Version};

/// Any [`Event`].
pub trait AnyEvent: Any + fmt::Debug + Send + Sync {
    fn sentence(&self) -> String;
    fn is_confided_in(&self, seat: &Seat, own_stream: &StreamId) -> bool;
    /// Its variant's name, and its fields as a JSON object.
    fn encode(&self) -> Result<(String, String), Impossible>;
}

impl<E: Event> AnyEvent for E {
    fn sentence(&self) -> String {
        self.describe()
    }

    fn is_confided_in(&self, seat: &Seat, own_stream: &StreamId) -> bool {
        (seat.stream() == own_stream && self.confidant() == Some(seat.name())) || self.confides_in(seat)
    }

    fn encode(&self) -> Result<(String, String), Impossible> {
        let tagged = serde_json::to_string(self).map_err(Impossible::new)?;
        let with_fields = || tagged.strip_prefix("{\"")?.strip_suffix('}')?.split_once("\":");
        let without_fields = || Some((tagged.strip_prefix('"')?.strip_suffix('"')?, "{}"));
        match with_fields().or_else(without_fields) {
            Some((variant, data)) if data.starts_with('{') => Ok((variant.to_owned(), data.to_owned())),
            _ => Err(Impossible::new("an event is an enum variant with named fields, a struct, or no fields")),
        }
    }
}

/// Which event of the log this is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct EventLabel {
    pub position: Position,
    pub time: Timestamp,
    pub stream: StreamId,
    pub version: Version,
    pub event_type: Arc<str>,
}
