//! Values on their way to and from a database.

use turnlog_core::{Hash, Position, StreamId, Version};
use turnlog_runtime::{Cell, CellRef, ColumnType, json};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SqlType {
    Text,
    Integer,
    Boolean,
    Bytes,
}

impl From<ColumnType> for SqlType {
    fn from(column_type: ColumnType) -> Self {
        match column_type {
            ColumnType::Text | ColumnType::Json => Self::Text,
            ColumnType::Integer => Self::Integer,
            ColumnType::Boolean => Self::Boolean,
        }
    }
}

/// Replaces NUL, which PostgreSQL refuses and SQLite's `LIKE` stops at, in text to search the log for. No name in a log
/// holds a control character, so U+0001 gives the same result.
pub(crate) fn searchable(text: &str) -> String {
    text.replace('\0', "\u{1}")
}

/// Writes a list as one JSON object for `Dialect::members`, so that one prepared statement serves lists of any length.
pub(crate) fn members<'a>(pairs: impl IntoIterator<Item = (&'a str, u64)>) -> String {
    let mut object = String::from("{");
    for (index, (key, value)) in pairs.into_iter().enumerate() {
        if index > 0 {
            object.push(',');
        }
        json::push_string(&mut object, key);
        object.push(':');
        object.push_str(&value.to_string());
    }
    object + "}"
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Value<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Text(&'a str),
    Bytes(&'a [u8]),
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a String> for Value<'a> {
    fn from(text: &'a String) -> Self {
        Self::Text(text)
    }
}

impl<'a> From<&'a Option<String>> for Value<'a> {
    fn from(text: &'a Option<String>) -> Self {
        text.as_deref().map_or(Self::Null, Self::Text)
    }
}

impl<'a> From<&'a Hash> for Value<'a> {
    fn from(hash: &'a Hash) -> Self {
        Self::Bytes(hash.as_bytes())
    }
}

impl From<u64> for Value<'_> {
    fn from(number: u64) -> Self {
        Self::Integer(number.try_into().unwrap_or(i64::MAX))
    }
}

impl From<u32> for Value<'_> {
    fn from(number: u32) -> Self {
        Self::Integer(number.into())
    }
}

impl From<Position> for Value<'_> {
    fn from(position: Position) -> Self {
        position.get().into()
    }
}

impl From<Version> for Value<'_> {
    fn from(version: Version) -> Self {
        version.get().into()
    }
}

impl<'a> From<&'a Cell> for Value<'a> {
    fn from(cell: &'a Cell) -> Self {
        match cell {
            Cell::Null => Self::Null,
            Cell::Boolean(value) => Self::Boolean(*value),
            Cell::Integer(value) => Self::Integer(*value),
            Cell::Text(text) => Self::Text(text),
        }
    }
}

impl<'a> From<CellRef<'a>> for Value<'a> {
    fn from(cell: CellRef<'a>) -> Self {
        match cell {
            CellRef::Null => Self::Null,
            CellRef::Boolean(value) => Self::Boolean(value),
            CellRef::Integer(value) => Self::Integer(value),
            CellRef::Text(text) => Self::Text(text),
        }
    }
}

/// One row of a result.
pub trait Cells {
    fn get(&self, column: usize) -> Value<'_>;
}

/// A value that does not fit its column is read as one that turnlog never writes, so that a damaged row can still be
/// read, and fails its hash or checksum.
impl dyn Cells + '_ {
    pub fn optional_text(&self, column: usize) -> Option<String> {
        match self.get(column) {
            Value::Null => None,
            Value::Text(text) => Some(text.to_owned()),
            // U+FFFD could pass for what was written. No sound entry holds U+001A, so the damage shows.
            Value::Bytes(bytes) => Some(String::from_utf8_lossy(bytes).replace(char::REPLACEMENT_CHARACTER, "\x1a")),
            Value::Boolean(_) | Value::Integer(_) => Some(String::new()),
        }
    }

    pub fn text(&self, column: usize) -> String {
        self.optional_text(column).unwrap_or_default()
    }

    pub fn number(&self, column: usize) -> u64 {
        match self.get(column) {
            Value::Integer(number) => number.try_into().unwrap_or(0),
            Value::Boolean(value) => value.into(),
            _ => 0,
        }
    }

    pub(crate) fn small_number(&self, column: usize) -> u32 {
        self.number(column).try_into().unwrap_or(0)
    }

    pub(crate) fn position(&self, column: usize) -> Position {
        self.number(column).into()
    }

    pub(crate) fn stream(&self, column: usize) -> StreamId {
        match self.get(column) {
            Value::Text(text) => StreamId::from_stored(text),
            _ => StreamId::from_stored(&self.text(column)),
        }
    }

    pub(crate) fn hash(&self, column: usize) -> Hash {
        match self.get(column) {
            Value::Bytes(bytes) => <[u8; 32]>::try_from(bytes).unwrap_or_default().into(),
            _ => Hash::default(),
        }
    }

    pub(crate) fn cell(&self, column: usize, column_type: ColumnType) -> Cell {
        match self.get(column) {
            Value::Null => Cell::Null,
            Value::Boolean(value) => Cell::Boolean(value),
            Value::Integer(number @ (0 | 1)) if column_type == ColumnType::Boolean => Cell::Boolean(number == 1),
            Value::Integer(number) => Cell::Integer(number),
            Value::Text(_) | Value::Bytes(_) => Cell::Text(self.text(column)),
        }
    }
}
