//! Runs a projection's handlers.

use std::collections::BTreeSet;

use turnlog_core::{
    Plan, Projection, ProjectionError, Readers, Rows, Table, Viewer,
    erased::{Handler, ProjectionType, TableType, Wanted},
};

use crate::{
    LoggedEvent, Registry, RowChanges, StoredEvent, contain,
    overlay::{Overlay, RowSource},
};

/// What a projection made of some events.
#[derive(Debug)]
pub struct Projected {
    pub changes: Vec<RowChanges>,
    /// The types and schemas whose reader would have made other rows: those that it met and this program does not know,
    /// and the next schema of each type that it read, since an upcaster changes what old events look like.
    pub unknown: BTreeSet<(String, u32)>,
    /// The event types already noted in `unknown`, so that each is noted once and not for every event.
    types_read: Vec<String>,
}

/// A registered projection.
#[derive(Debug)]
pub struct Projector {
    pub name: &'static str,
    pub version: u32,
    pub wanted: Wanted,
    plan: ProjectionType,
}

impl Projector {
    pub fn of<P: Projection>() -> Self {
        let plan = Plan::collect::<P>();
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

    /// Whether its handlers see secrets.
    pub fn is_private(&self) -> bool {
        self.plan.is_private
    }

    /// Each grant, with the name of its table.
    pub fn grants(&self) -> &[(&'static str, Readers)] {
        &self.plan.grants
    }

    pub fn grant(&mut self, table: &'static str, readers: Readers) {
        self.plan.grants.push((table, readers));
    }

    pub fn readers_of(&self, table: &str) -> Vec<Readers> {
        self.grants().iter().filter(|(name, _)| *name == table).map(|&(_, readers)| readers).collect()
    }

    /// The tables that need tallies: a player may count whatever is granted, and must not make the store read it all.
    pub fn tallied_tables(&self) -> impl Iterator<Item = &'static str> {
        self.tables().iter().map(|known| known.table.name).filter(|name| !self.readers_of(name).is_empty())
    }

    /// Its only table, if a store may keep that joined to the log.
    pub fn joinable_table(&self) -> Option<&Table> {
        let [TableType { table, .. }] = self.tables() else { return None };
        (table.is_per_event && self.tallied_tables().next().is_none()).then_some(table)
    }

    pub fn nothing_projected(&self) -> Projected {
        let unchanged = |known: &TableType| RowChanges::new(known.table);
        Projected {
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
            && if event.schema > ours {
                self.plan.fallback.is_some() && noted.all(|schema| schema > event.schema)
            } else {
                noted.min().is_some_and(|schema| schema > ours.saturating_add(1))
            }
    }

    /// Hands one event to the handlers that want it. After an error `projected` is of no use.
    pub fn project(
        &self,
        registry: &Registry,
        logged: &LoggedEvent<'_>,
        projected: &mut Projected,
        stored: &RowSource<'_>,
    ) -> Result<(), ProjectionError> {
        let event_type = &logged.event.event_type;
        if !self.wanted.includes(event_type) {
            return Ok(());
        }
        let mut overlay = Overlay { changes: &mut projected.changes, stored };
        let mut rows = Rows::new(&mut overlay);
        let viewer = if self.is_private() { Viewer::Operator } else { Viewer::Public };
        let handle = || match (registry.read_event(logged, &viewer), &self.plan.fallback) {
            (Ok(recorded), _) => {
                if !projected.types_read.contains(event_type) {
                    projected.types_read.push(event_type.clone());
                    let next_schema = registry.schema_of(event_type).unwrap_or(0).saturating_add(1);
                    projected.unknown.insert((event_type.clone(), next_schema));
                }
                for handler in self.plan.handlers.iter().filter(|handler| handler.wanted.includes(event_type)) {
                    (handler.handle)(&recorded, &mut rows)?;
                }
                Ok(())
            }
            (Err(unreadable), Some(fallback)) => {
                // A known type in the wrong stream must not be noted, or this program would build anew without end.
                if unreadable.is_unknown() && !registry.can_read(event_type, logged.event.schema) {
                    projected.unknown.insert((event_type.clone(), logged.event.schema));
                }
                fallback(&unreadable, &mut rows)
            }
            (Err(unreadable), None) => Err(ProjectionError::new(unreadable)),
        };
        contain(handle).map_err(ProjectionError::new).flatten()
    }
}
