use turnlog_runtime::is_granted;

use crate::{Caller, Catalog, Table};

impl Catalog {
    /// The tables of which `caller` is [granted](crate::Plan::grant) any rows. For the host that is all of them.
    pub fn tables_granted_to(&self, caller: &Caller) -> impl Iterator<Item = Table> {
        let tables = self.0.tables().map(|(projector, known)| (known.table, projector.readers_of(known.table.name)));
        tables.filter(|(_, readers)| is_granted(readers, caller)).map(|(table, _)| table)
    }

    /// The tables that were made without secrets: all but those of [private](crate::Plan::private) projections.
    pub fn public_tables(&self) -> impl Iterator<Item = Table> {
        self.0.tables().filter(|(projector, _)| !projector.is_private()).map(|(_, known)| known.table)
    }
}
