//! The raw log's entries. Their parts are text as it is stored, so that a damaged entry can still be looked at.

use turnlog_runtime::{Entry, StoredEvent};

use crate::{Hash, Mark, Position, StreamId, Version};

/// One accepted command with all its events, as it is stored. It holds secrets, which its `Debug` leaves out.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct LogEntry(pub(super) Entry);

/// One event of a [`LogEntry`], as it is stored.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct LogEvent<'a>(&'a StoredEvent);

impl LogEntry {
    /// Its place in the log.
    pub fn position(&self) -> Position {
        self.0.position
    }

    /// The hash that chains it to the entry before.
    pub fn hash(&self) -> Hash {
        self.0.hash
    }

    /// Where to [resume](crate::LogSearch::resume) after it.
    pub fn mark(&self) -> Mark {
        self.0.mark()
    }

    /// When it was decided, which parses as a [`Timestamp`](crate::Timestamp).
    pub fn time(&self) -> &str {
        &self.0.time
    }

    /// Who asked for it.
    pub fn actor(&self) -> Option<&str> {
        self.0.actor.as_deref()
    }

    /// Who sent it, as a JSON object that reads as a [`Caller`](crate::Caller). The host's entries have none.
    pub fn caller(&self) -> Option<&str> {
        self.0.caller.as_deref()
    }

    /// Its idempotency key.
    pub fn key(&self) -> Option<&str> {
        self.0.key.as_deref()
    }

    /// The caller's own JSON object.
    pub fn meta(&self) -> Option<&str> {
        self.0.meta.as_deref()
    }

    /// The entropy that its command used, in hex.
    pub fn seed(&self) -> Option<&str> {
        self.0.seed.as_deref()
    }

    /// The version of the rules that decided it.
    pub fn rules_version(&self) -> u32 {
        self.0.rules
    }

    /// Its command as a JSON object.
    pub fn command(&self) -> &str {
        &self.0.command
    }

    /// Its command's `type`, which is empty if that is damaged.
    pub fn command_type(&self) -> &str {
        self.0.command_type()
    }

    /// Its events, in order.
    pub fn events(&self) -> impl ExactSizeIterator<Item = LogEvent<'_>> {
        self.0.events.iter().map(LogEvent)
    }

    /// The text that its hash covers: an object with all its parts but the hash. That is JSON unless it is damaged.
    pub fn to_json(&self) -> String {
        let mut json = String::new();
        self.0.write_json(&mut json);
        json
    }

    /// Its line of an export, `{"hash":"…","entry":{…}}`, without the line's end. That is JSON unless it is damaged.
    pub fn to_line(&self) -> String {
        let mut line = String::new();
        self.0.write_line(&mut line);
        line
    }
}

impl<'a> LogEvent<'a> {
    /// The stream that it belongs to.
    pub fn stream(self) -> &'a StreamId {
        &self.0.stream
    }

    /// Its place in that stream.
    pub fn version(self) -> Version {
        self.0.version
    }

    /// Its type, such as `game.started`.
    pub fn event_type(self) -> &'a str {
        &self.0.event_type
    }

    /// The version of its shape.
    pub fn schema(self) -> u32 {
        self.0.schema
    }

    /// Its fields as a JSON object.
    pub fn data(self) -> &'a str {
        &self.0.data
    }
}
