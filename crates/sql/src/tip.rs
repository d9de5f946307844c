//! What every append needs to know, read in the round trip that takes the lock.

use turnlog_core::Head;
use turnlog_runtime::store::{Stored, Versions};

use crate::{
    database::Session,
    value::{Cells, Value},
};

/// The values of `versions.scope`.
pub(crate) const RULES: &str = "rules";
pub(crate) const SCHEMA: &str = "schema";

pub(crate) struct Tip {
    pub(crate) head: Head,
    pub(crate) versions: Versions,
}

const HEAD_AND_VERSIONS: &str = "\
    SELECT scope, type, version, NULL FROM versions
    UNION ALL
    SELECT NULL, NULL, position, hash FROM (SELECT position, hash FROM entries ORDER BY position DESC LIMIT 1) AS head";

impl Tip {
    pub(crate) fn read(session: &dyn Session) -> Stored<Self> {
        let mut tip = Self { head: Head::default(), versions: Versions::default() };
        session.for_each(HEAD_AND_VERSIONS, &[], |row| match row.get(0) {
            Value::Null => tip.head = Head::new(row.position(2), row.hash(3)),
            _ => read_version(row, &mut tip.versions),
        })?;
        Ok(tip)
    }
}

/// Reads `scope, type, version`.
pub(crate) fn read_version(row: &dyn Cells, versions: &mut Versions) {
    let scope = if row.get(0) == Value::Text(RULES) { &mut versions.rules } else { &mut versions.schemas };
    scope.insert(row.text(1), row.small_number(2));
}
