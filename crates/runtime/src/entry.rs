//! The log's format. The bytes written here are hashed, so they can never change.

use std::fmt::{self, Write};

use turnlog_core::{Caller, Hash, Head, Mark, Position, StreamId, Version, erased::EventLabel};

use crate::json::push_string;

/// One accepted command with all its events, field by field as it is stored.
///
/// Nothing here is checked, so that a damaged entry can still be read, exported and audited.
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Entry {
    pub position: Position,
    pub hash: Hash,
    pub time: String,
    pub actor: Option<String>,
    /// A JSON object, absent for the host.
    pub caller: Option<String>,
    pub key: Option<String>,
    /// A JSON object.
    pub meta: Option<String>,
    /// 64 hex digits.
    pub seed: Option<String>,
    pub rules: u32,
    /// A JSON object whose first member is `type`.
    pub command: String,
    pub events: Vec<StoredEvent>,
}

/// One event of an [`Entry`], with its secrets.
#[derive(Clone, PartialEq, Eq)]
pub struct StoredEvent {
    pub stream: StreamId,
    pub version: Version,
    pub event_type: String,
    pub schema: u32,
    /// A JSON object.
    pub data: String,
}

/// A stored event, with its place in the log.
#[derive(Debug, Clone, Copy)]
pub struct LoggedEvent<'a> {
    pub position: Position,
    pub time: &'a str,
    pub event: &'a StoredEvent,
}

impl LoggedEvent<'_> {
    /// A time that cannot be read counts as the start of 1970.
    pub(crate) fn label(&self) -> EventLabel {
        EventLabel {
            position: self.position,
            time: self.time.parse().unwrap_or_default(),
            stream: self.event.stream.clone(),
            version: self.event.version,
            event_type: self.event.event_type.as_str().into(),
        }
    }
}

impl Entry {
    /// The most bytes that an entry may take as JSON.
    pub const MAX_BYTES: usize = 8 * 1024 * 1024;

    /// The head of a log that ends with this entry.
    pub fn head(&self) -> Head {
        Head::new(self.position, self.hash)
    }

    /// A damaged time counts as the start of 1970.
    pub fn mark(&self) -> Mark {
        Mark::new(self.position, self.time.parse().unwrap_or_default())
    }

    /// The `type` of its command, or nothing if that is damaged.
    pub fn command_type(&self) -> &str {
        command_type_of(&self.command)
    }

    /// Who sent it. It fails unless that is written exactly as turnlog writes a caller.
    pub fn read_caller(&self) -> Result<Caller, &'static str> {
        let Some(stored) = &self.caller else { return Ok(Caller::host()) };
        let caller = serde_json::from_str(stored).ok().filter(|caller| Self::write_caller(caller) == self.caller);
        caller.ok_or("its caller is not as turnlog writes one")
    }

    pub fn write_caller(caller: &Caller) -> Option<String> {
        if caller.is_host() { None } else { serde_json::to_string(caller).ok() }
    }

    pub fn logged_events(&self) -> impl Iterator<Item = LoggedEvent<'_>> {
        self.events.iter().map(|event| LoggedEvent { position: self.position, time: &self.time, event })
    }

    /// The hash that it has when it follows `previous`. Its JSON is left in `buffer`.
    pub fn hash_after(&self, previous: Hash, buffer: &mut String) -> Hash {
        buffer.clear();
        self.write_json(buffer);
        Hash::of(&[previous.as_bytes(), buffer.as_bytes()])
    }

    /// Appends its line of an export, without the line's end.
    pub fn write_line(&self, line: &mut String) {
        let _ = write!(line, r#"{{"hash":"{}","entry":"#, self.hash);
        self.write_json(line);
        line.push('}');
    }

    /// Appends the text that its hash covers.
    pub fn write_json(&self, json: &mut String) {
        let _ = write!(json, r#"{{"position":{},"time":"#, self.position);
        push_string(json, &self.time);
        push_optional(json, r#","actor":"#, self.actor.as_deref());
        if let Some(caller) = &self.caller {
            json.extend([r#","caller":"#, caller]);
        }
        push_optional(json, r#","key":"#, self.key.as_deref());
        if let Some(meta) = &self.meta {
            json.extend([r#","meta":"#, meta]);
        }
        push_optional(json, r#","seed":"#, self.seed.as_deref());
        let _ = write!(json, r#","rules":{},"command":{},"events":["#, self.rules, self.command);
        for (index, event) in self.events.iter().enumerate() {
            if index > 0 {
                json.push(',');
            }
            event.write_json(json);
        }
        json.push_str("]}");
    }
}

impl StoredEvent {
    /// Appends it as it stands in its entry.
    pub fn write_json(&self, json: &mut String) {
        json.push_str(r#"{"stream":"#);
        push_string(json, self.stream.as_str());
        let _ = write!(json, r#","version":{},"type":"#, self.version);
        push_string(json, &self.event_type);
        let _ = write!(json, r#","schema":{},"data":{}}}"#, self.schema, self.data);
    }
}

/// The `type` of a command as it is stored, or nothing if that is damaged.
pub fn command_type_of(command: &str) -> &str {
    command.strip_prefix(r#"{"type":""#).and_then(|rest| rest.split_once('"')).map_or("", |(name, _)| name)
}

fn push_optional(json: &mut String, label: &str, text: Option<&str>) {
    if let Some(text) = text {
        json.push_str(label);
        push_string(json, text);
    }
}

// Both leave out the fields that may hold secrets.
impl fmt::Debug for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Entry({} {} {:?})", self.head(), self.command_type(), self.events)
    }
}

impl fmt::Debug for StoredEvent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}@{} {}", self.stream, self.version, self.event_type)
    }
}
