//! The text that a receipt signs.

use std::{collections::BTreeMap, fmt::Write};

use serde::{Deserialize, Serialize};
use serde_json::{Value, value::RawValue};
use turnlog_core::{Invalid, MatchOutcome, Name, Position, Recorded, Seat, StreamId, Timestamp, Version, Viewer};
use turnlog_runtime::Registry;

/// Every receipt begins so, and nothing else that a key signs does.
pub(super) const BEGINNING: &str = r#"{"turnlog_receipt":"#;
pub(super) const LAST_LINE: &str = "]}";
const FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Eq, Deserialize)]
pub(super) struct Body {
    pub(super) stream: StreamId,
    pub(super) seat: Option<Name>,
    pub(super) outcome: Outcome,
    pub(super) events: Vec<ListedEvent<Value>>,
}

#[derive(Clone, PartialEq, Eq, Deserialize)]
pub(super) struct Outcome {
    ranks: Option<BTreeMap<Name, u32>>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct ListedEvent<Data> {
    pub(super) version: Version,
    pub(super) position: Position,
    pub(super) time: Timestamp,
    #[serde(rename = "type")]
    pub(super) event_type: String,
    pub(super) schema: u32,
    text: String,
    pub(super) data: Data,
}

impl Body {
    pub(super) fn read(text: &str) -> Result<Self, Invalid> {
        let rest = text.strip_prefix(BEGINNING).ok_or_else(|| Invalid::new("this signed note is no receipt"))?;
        if !rest.starts_with(&format!("{FORMAT},")) {
            return Err(Invalid::new("this receipt has a format that only a later release can read"));
        }
        serde_json::from_str(text).map_err(|cause| Invalid::new(format!("this receipt is damaged: {cause}")))
    }

    pub(super) fn viewer(&self) -> Viewer {
        self.seat.clone().map_or(Viewer::Public, |name| Viewer::Seat(Seat::new(self.stream.clone(), name)))
    }
}

impl From<&Outcome> for MatchOutcome {
    fn from(outcome: &Outcome) -> Self {
        outcome.ranks.clone().map_or_else(Self::cancelled, Self::ranked)
    }
}

/// The text of a receipt. `events` are all of the match's, as `seat` may see them.
pub fn receipt_text(
    registry: &Registry,
    stream: &StreamId,
    seat: Option<&Name>,
    outcome: &MatchOutcome,
    events: &[Recorded],
) -> Result<String, Invalid> {
    let mut lines = Vec::new();
    for event in events {
        lines.push(in_ascii(&ListedEvent::<&RawValue> {
            version: event.version(),
            position: event.position(),
            time: event.time(),
            event_type: event.event_type().to_owned(),
            schema: registry.schema_of(event.event_type()).unwrap_or(1),
            text: event.describe(),
            data: event.data(),
        })?);
    }
    let (stream, seat, outcome, events) = (in_ascii(stream)?, in_ascii(&seat)?, in_ascii(outcome)?, lines.join(",\n"));
    let first_line = format!(r#"{BEGINNING}{FORMAT},"stream":{stream},"seat":{seat},"outcome":{outcome},"events":["#);
    Ok(format!("{first_line}\n{events}\n{LAST_LINE}"))
}

/// One line of printable ASCII, which no terminal obeys and no change of encoding or normal form touches.
fn in_ascii(value: &impl Serialize) -> Result<String, Invalid> {
    let mut line = String::new();
    for unit in serde_json::to_string(value).map_err(Invalid::new)?.encode_utf16() {
        match u8::try_from(unit) {
            // Control characters are dropped: JSON has them unescaped only as white space between tokens.
            Ok(..b' ') => {}
            Ok(printable @ b' '..=b'~') => line.push(printable.into()),
            _ => write!(line, "\\u{unit:04x}").map_err(Invalid::new)?,
        }
    }
    Ok(line)
}
