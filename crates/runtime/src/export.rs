//! Reads an export's lines back into entries.

use std::io::{self, Read};

use serde::Deserialize;
use serde_json::{error::Category, value::RawValue};
use turnlog_core::{Hash, Invalid, Position, StreamId, Version};
use turnlog_input::{Frame, Lines, ReadError};

use crate::{Entry, PersonalValue, Seal, StoredEvent, json};

/// An entry at its longest, with its hash and the punctuation around them.
const MAX_LINE_BYTES: usize = Entry::MAX_BYTES + 128;

pub const REFORMATTED: &str = "the export has been reformatted, but its hashes are those of the exact bytes that \
                           `turnlog export` wrote, one entry a line: use the original file";

#[derive(Debug)]
pub struct Line {
    pub number: u64,
    pub bytes: usize,
    pub entry: Entry,
    /// Whether the line parses to `entry`, but differs from the bytes that an export writes for it.
    pub is_reformatted: bool,
    /// The seals on the lines right after this one.
    pub seals: Vec<Seal>,
    /// Those whose lines stand between it and its seals.
    pub personal: Vec<PersonalValue>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PersonalLine {
    personal: PersonalValue,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SealLine {
    seal: Seal,
}

#[derive(Deserialize)]
struct Hashed<'a> {
    hash: Hash,
    #[serde(borrow)]
    entry: Fields<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Fields<'a> {
    position: Position,
    time: String,
    actor: Option<String>,
    #[serde(borrow)]
    caller: Option<&'a RawValue>,
    key: Option<String>,
    #[serde(borrow)]
    meta: Option<&'a RawValue>,
    seed: Option<String>,
    rules: u32,
    command: &'a RawValue,
    events: Vec<EventFields<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct EventFields<'a> {
    #[serde(borrow)]
    stream: json::Text<'a>,
    version: Version,
    #[serde(rename = "type")]
    event_type: String,
    schema: u32,
    data: &'a RawValue,
}

pub fn lines(reader: impl Read) -> impl Iterator<Item = io::Result<Result<Line, Invalid>>> {
    let mut rewritten = String::new();
    let mut frames = Lines::new(reader, MAX_LINE_BYTES).peekable();
    std::iter::from_fn(move || {
        let mut line = match frames.next()?.map(|frame| read(&frame, &mut rewritten)) {
            Ok(Ok(line)) => line,
            Ok(Err(cause)) | Err(ReadError::Invalid(cause)) => return Some(Ok(Err(cause))),
            Err(ReadError::Io(error)) => return Some(Err(error)),
        };
        while let Some(value) = frames.peek().and_then(|frame| value_after(&line, frame.as_ref().ok()?)) {
            line.bytes += value.value.len();
            line.personal.push(value);
            frames.next();
        }
        while let Some(seal) = frames.peek().and_then(|frame| seal_after(&line, frame.as_ref().ok()?)) {
            line.seals.push(seal);
            frames.next();
        }
        Some(Ok(Ok(line)))
    })
}

/// The frame's personal value, if it is one that can stand after `line` and the values that it has.
fn value_after(line: &Line, frame: &Frame) -> Option<PersonalValue> {
    let text = Some(frame.text.trim_ascii()).filter(|text| text.starts_with(r#"{"personal":"#))?;
    let PersonalLine { personal } = serde_json::from_str(text).ok()?;
    let last_ordinal = line.personal.last().map_or(0, |last| last.ordinal);
    let is_in_place = personal.position == line.entry.position && personal.ordinal > last_ordinal;
    let is_storable = [&personal.player, &personal.salt, &personal.value].iter().all(|text| !text.contains('\0'));
    let mut rewritten = String::new();
    personal.write_line(&mut rewritten);
    (is_in_place && is_storable && rewritten == text).then_some(personal)
}

/// The frame's seal, if it is one that can stand after `line` and the seals that it has.
fn seal_after(line: &Line, frame: &Frame) -> Option<Seal> {
    let text = Some(frame.text.trim_ascii()).filter(|text| !text.starts_with(r#"{"hash":"#))?;
    let SealLine { seal } = serde_json::from_str(text).ok()?;
    let is_in_place =
        seal.position == line.entry.position && line.seals.last().is_none_or(|last| last.kind < seal.kind);
    let is_sound = Seal::KINDS.contains(&seal.kind.as_str()) && !seal.signature.contains(char::is_control);
    let mut rewritten = String::new();
    seal.write_line(&mut rewritten);
    (is_in_place && is_sound && rewritten == text && seal.after <= seal.position).then_some(seal)
}

fn read(frame: &Frame, rewritten: &mut String) -> Result<Line, Invalid> {
    let text = frame.text.trim_ascii();
    let hashed = serde_json::from_str::<Hashed<'_>>(text);
    let entry = Entry::from(hashed.map_err(|error| Invalid::new(explain(text, &error)).on_line(frame.line))?);
    rewritten.clear();
    entry.write_line(rewritten);
    let (is_reformatted, seals, personal) = (rewritten != text, Vec::new(), Vec::new());
    Ok(Line { number: frame.line, bytes: text.len(), entry, is_reformatted, seals, personal })
}

fn explain(text: &str, error: &serde_json::Error) -> String {
    let is_pretty_printed = text == "{" || text.starts_with('[') || text.ends_with(',') && error.is_syntax();
    match error.classify() {
        _ if is_pretty_printed => REFORMATTED.to_owned(),
        _ if text.starts_with(r#"{"seal":"#) => "the seal is damaged, or does not follow its entry".to_owned(),
        _ if text.starts_with(r#"{"personal":"#) => {
            "the personal value is damaged, or does not follow its entry".to_owned()
        }
        Category::Eof => "the line ends in the middle of an entry: the export is cut short".to_owned(),
        _ if text.starts_with(r#"{"hash":"#) => format!("the entry is damaged: {}", json::misfit(error)),
        _ => r#"this is no line of an export, which reads {"hash":"…","entry":{…}}"#.to_owned(),
    }
}

impl From<Hashed<'_>> for Entry {
    fn from(Hashed { hash, entry }: Hashed<'_>) -> Self {
        let Fields { position, time, actor, caller, key, meta, seed, rules, command, events } = entry;
        let event = |EventFields { stream, version, event_type, schema, data }| StoredEvent {
            stream: StreamId::from_stored(&stream.0),
            version,
            event_type,
            schema,
            data: data.get().to_owned(),
        };
        let (meta, command) = (meta.map(|meta| meta.get().to_owned()), command.get().to_owned());
        let caller = caller.map(|caller| caller.get().to_owned());
        let events = events.into_iter().map(event).collect();
        Self { position, hash, time, actor, caller, key, meta, seed, rules, command, events }
    }
}
