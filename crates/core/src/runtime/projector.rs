//! Projections with their types erased.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::value::RawValue;

use super::{Cell, LoggedEvent, Registry, RowChanges, StoredEvent, cells, contain, introspect};
use crate::{Invalid, Plan, Projection, ProjectionError, Row, Rows, Table, Viewer, read_models::Handler};

/// Gets the stored row with a key.
pub type RowSource<'a> = dyn Fn(&Table, &[Cell]) -> Result<Option<Vec<Cell>>, ProjectionError> + 'a;

/// A table of a registered projection.
#[derive(Debug, Clone, Copy)]
pub struct TableType {
    pub table: Table,
    /// A row as its type serializes it.
    pub to_json: fn(&[Cell]) -> Result<Box<RawValue>, Invalid>,
    pub(super) fields: Option<&'static [&'static str]>,
}

impl TableType {
    pub(crate) fn of<R: Row>() -> Self {
        Self {
            table: R::TABLE,
            to_json: |row| serde_json::value::to_raw_value(&cells::to_row::<R>(row)?).map_err(Invalid::new),
            fields: introspect::fields::<R>(),
        }
    }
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

    fn includes(&self, event_type: &str) -> bool {
        self.everything
            || self.types.iter().any(|wanted| wanted == event_type)
            || event_type.split_once('.').is_some_and(|(kind, _)| self.kinds.contains(&kind))
    }
}

/// What a projection made of some events.
#[derive(Debug)]
pub struct Batch {
    pub changes: Vec<RowChanges>,
    /// The types and schemas whose reader would have made other rows: those that it met and this program does not know,
    /// and the next schema of each type that it read, since an upcaster changes what old events look like.
    pub unknown: BTreeSet<(String, u32)>,
    /// Spares noting a type again for each of its events.
    types_read: Vec<Arc<str>>,
}

/// A registered projection.
#[derive(Debug)]
pub struct Projector {
    pub name: &'static str,
    pub version: u32,
    pub wanted: Wanted,
    plan: Plan,
}

impl Projector {
    pub fn of<P: Projection>() -> Self {
        let mut plan = Plan { tables: Vec::new(), handlers: Vec::new(), fallback: None };
        P::plan(&mut plan);
        let mut all = Wanted::default();
        for Handler { wanted, .. } in &plan.handlers {
            all.everything |= wanted.everything;
            all.kinds.extend(&wanted.kinds);
            all.types.extend_from_slice(&wanted.types);
        }
        Self { name: P::NAME, version: P::VERSION, wanted: all, plan }
    }

    pub fn tables(&self) -> &[TableType] {
        &self.plan.tables
    }

    pub fn new_batch(&self) -> Batch {
        let unchanged = |known: &TableType| RowChanges::new(known.table);
        Batch {
            changes: self.tables().iter().map(unchanged).collect(),
            unknown: BTreeSet::new(),
            types_read: Vec::new(),
        }
    }

    /// Whether handling `event` here would make a program that knows it better rebuild tables that suit it so far.
    /// `unknown` is what their builders have not known.
    pub fn would_spoil(&self, registry: &Registry, event: &StoredEvent, unknown: &BTreeSet<(String, u32)>) -> bool {
        let ours = registry.schema_of(&event.event_type).unwrap_or(0);
        let mut noted = unknown.iter().filter(|(name, _)| *name == event.event_type).map(|&(_, schema)| schema);
        self.wanted.includes(&event.event_type)
            && match event.schema > ours {
                true => self.plan.fallback.is_some() && noted.all(|schema| schema > event.schema),
                false => noted.min().is_some_and(|schema| schema > ours.saturating_add(1)),
            }
    }

    /// Hands one event to the handlers that want it. After an error the batch is of no use.
    pub fn project(
        &self,
        registry: &Registry,
        logged: &LoggedEvent<'_>,
        batch: &mut Batch,
        stored: &RowSource<'_>,
    ) -> Result<(), ProjectionError> {
        let event_type = &logged.event.event_type;
        if !self.wanted.includes(event_type) {
            return Ok(());
        }
        let mut rows = Rows { changes: &mut batch.changes, stored };
        let handle = || match (registry.read_event(logged, &Viewer::Public), &self.plan.fallback) {
            (Ok(recorded), _) => {
                if !batch.types_read.contains(&recorded.event_type) {
                    batch.types_read.push(recorded.event_type.clone());
                    let next_schema = registry.schema_of(event_type).unwrap_or(0).saturating_add(1);
                    batch.unknown.insert((event_type.clone(), next_schema));
                }
                (self.plan.handlers.iter())
                    .filter(|handler| handler.wanted.includes(event_type))
                    .try_for_each(|handler| (handler.handle)(&recorded, &mut rows))
            }
            (Err(unreadable), Some(fallback)) => {
                // A known type in the wrong stream must not be noted, or this program would build anew without end.
                if unreadable.is_unknown() && !registry.can_read(event_type, logged.event.schema) {
                    batch.unknown.insert((event_type.clone(), logged.event.schema));
                }
                fallback(&unreadable, &mut rows)
            }
            (Err(unreadable), None) => Err(ProjectionError::new(unreadable)),
        };
        contain(handle).map_err(ProjectionError::new).flatten()
    }
}
