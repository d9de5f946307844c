use std::fmt;

use schemars::{Schema, SchemaGenerator};
use serde_json::value::{RawValue, to_raw_value};
use turnlog_json::introspect;

use super::concealed;
use crate::{ProjectionError, Readers, Recorded, Row, Rows, Table, Unreadable};

/// What a [`Projection`](crate::Projection) has planned.
#[derive(Default)]
pub struct ProjectionType {
    pub tables: Vec<TableType>,
    /// By the name of the table.
    pub grants: Vec<(&'static str, Readers)>,
    pub is_private: bool,
    pub handlers: Vec<Handler>,
    pub fallback: Option<Handle<Unreadable>>,
}

pub type Handle<E> = Box<dyn Fn(&E, &mut Rows<'_>) -> Result<(), ProjectionError> + Send + Sync>;

pub struct Handler {
    pub wanted: Wanted,
    pub handle: Handle<Recorded>,
}

/// Which events to read.
#[derive(Debug, Clone, Default)]
pub struct Wanted {
    pub everything: bool,
    pub kinds: Vec<&'static str>,
    pub types: Vec<String>,
}

impl Wanted {
    pub fn everything() -> Self {
        Self { everything: true, ..Self::default() }
    }

    pub fn includes(&self, event_type: &str) -> bool {
        self.everything
            || self.types.iter().any(|wanted| wanted == event_type)
            || event_type.split_once('.').is_some_and(|(kind, _)| self.kinds.contains(&kind))
    }
}

/// One type of [`Row`].
#[derive(Debug, Clone, Copy)]
pub struct TableType {
    pub table: Table,
    pub fields: Option<&'static [&'static str]>,
    pub schema: Option<fn(&mut SchemaGenerator) -> Schema>,
    /// Whether the row's field of this name is a [`Timestamp`](crate::Timestamp).
    pub holds_time: fn(&str) -> bool,
    /// Turns a row's columns, as a JSON object, into the row as its type serializes it.
    pub present: fn(&str) -> serde_json::Result<Box<RawValue>>,
}

impl TableType {
    pub fn of<R: Row>() -> Self {
        Self {
            table: R::TABLE,
            fields: introspect::fields::<R>(),
            schema: None,
            holds_time: introspect::has_field_of_type::<R, crate::Timestamp>,
            present: |columns| concealed(|| to_raw_value(&serde_json::from_str::<R>(columns)?)),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ColumnType {
    Text,
    Integer,
    Boolean,
    Json,
}

/// Where [`Rows`] are kept. Keys and rows are JSON.
pub trait RowStore {
    fn get(&mut self, table: &Table, key: &RawValue) -> Result<Option<String>, ProjectionError>;
    fn put(&mut self, table: &Table, row: &RawValue) -> Result<(), ProjectionError>;
    fn delete(&mut self, table: &Table, key: &RawValue) -> Result<(), ProjectionError>;
}

impl fmt::Debug for ProjectionType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ProjectionType").field("tables", &self.tables).finish_non_exhaustive()
    }
}

impl fmt::Debug for Handler {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.wanted.fmt(f)
    }
}
