//! Whether an entry's fields are as turnlog writes them.

use turnlog_core::{Actor, Key, Seed, Timestamp};
use turnlog_runtime::{Entry, StoredEvent, json};

use super::Origin;

#[derive(Default)]
pub(super) struct Form {
    /// The last good time. The entries of one commit share theirs.
    time: Option<String>,
}

impl Form {
    /// Names the first field that is wrong.
    pub(super) fn check(&mut self, entry: &Entry, origin: Origin) -> Result<(), String> {
        // Each JSON column must be exactly one value. Columns are hashed end to end, so otherwise text could be moved
        // from one to the next without changing the hash.
        // An export's reader has parsed them already, and its lines hold no line ends.
        let is_object = |text: &str| match origin {
            Origin::Store => json::is_object(text) && !text.contains('\n') && !text.contains('\r'),
            Origin::Export => text.starts_with('{'),
        };
        if self.time.as_ref() != Some(&entry.time) {
            let is_time = entry.time.parse::<Timestamp>().is_ok_and(|time| time.to_string() == entry.time);
            require(is_time, "its time is not written like 2026-01-05T10:00:00.000000Z")?;
            self.time = Some(entry.time.clone());
        }
        entry.actor.as_ref().map(Actor::new).transpose().map_err(|cause| cause.to_string())?;
        entry.read_caller()?;
        entry.key.as_ref().map(Key::new).transpose().map_err(|cause| cause.to_string())?;
        require(entry.meta.as_deref().is_none_or(is_object), "its meta is not one JSON object")?;
        let is_seed = |text: &str| text.parse::<Seed>().is_ok_and(|seed| seed.to_hex() == text);
        require(entry.seed.as_deref().is_none_or(is_seed), "its seed is not 64 lower-case hex digits")?;
        require(entry.rules > 0, "its rules version is not a number from 1")?;
        require(is_object(&entry.command), "its command is not one JSON object")?;
        require(!entry.command_type().is_empty(), "its command does not begin with its type")?;
        for (ordinal, event) in (1u64..).zip(&entry.events) {
            let checked =
                check_event(event).and(require(is_object(&event.data), "has data that is not one JSON object"));
            checked.map_err(|cause| format!("its event number {ordinal}, of {}, {cause}", event.stream))?;
        }
        Ok(())
    }
}

fn check_event(event: &StoredEvent) -> Result<(), &'static str> {
    let variant = event.event_type.strip_prefix(event.stream.kind()).and_then(|rest| rest.strip_prefix('.'));
    let is_name = |variant: &str| !variant.is_empty() && !variant.bytes().any(|byte| byte.is_ascii_control());
    require(variant.is_some_and(is_name), "has a type that does not belong to that stream")?;
    require(event.schema > 0, "has a schema that is not a number from 1")
}

fn require(holds: bool, otherwise: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(otherwise) }
}
