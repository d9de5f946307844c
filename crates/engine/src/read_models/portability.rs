//! Refuses column names that PostgreSQL reserves, on SQLite too, so that a world does not first fail when it moves
//! there.

use turnlog_runtime::store::Access;

use super::ReadModels;
use crate::Error;

/// PostgreSQL gives these to every table, and quotes do not make them other names.
const SYSTEM_COLUMNS: [&str; 6] = ["tableoid", "xmin", "cmin", "xmax", "cmax", "ctid"];

impl ReadModels {
    /// Fails if a table has such a column, unless the world already stores that version of the read model or a later
    /// one.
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
