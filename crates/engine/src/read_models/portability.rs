//! Refuses on every store a table that only SQLite could make, so that it does not come to light in a move.

use turnlog_runtime::store::Access;

use super::ReadModels;
use crate::Error;

/// PostgreSQL gives these to every table, and quotes do not make them other names.
const SYSTEM_COLUMNS: [&str; 6] = ["tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"];

impl ReadModels {
    /// A world that already stores that version of the read model may keep it.
    pub fn refuse_system_columns(&self) -> Result<(), Error> {
        for (projector, known) in self.registry.tables() {
            let table = known.table;
            let Some(column) = table.columns.iter().find(|column| SYSTEM_COLUMNS.contains(&column.name)) else {
                continue;
            };
            let builds = self.store.begin(Access::Read)?.builds()?;
            if !builds.iter().any(|build| build.name == projector.name && build.version >= projector.version) {
                let (table, column) = (table.name, column.name);
                let cause = format!("the table `{table}` cannot have a column `{column}`, which PostgreSQL reserves");
                return Err(Error::Defect(cause));
            }
        }
        Ok(())
    }
}
