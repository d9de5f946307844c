//! What every append needs to know. It is read in the round trip that takes the lock, or kept from the last append.

use std::collections::BTreeMap;

use turnlog_core::Head;
use turnlog_runtime::store::{LastSeal, Stored, Versions};

use crate::{
    database::Session,
    value::{Cells, Value},
};

/// The values of `versions.scope`.
pub(crate) const RULES: &str = "rules";
pub(crate) const SCHEMA: &str = "schema";

#[derive(Debug, Default)]
pub(crate) struct Tip {
    pub(crate) head: Head,
    pub(crate) versions: Versions,
    pub(crate) last_seal: Option<LastSeal>,
    /// The edition that each kind's survey is known not to be above. `None` for a kind that has no survey.
    pub(crate) editions: BTreeMap<String, Option<u64>>,
}

const TIP: &str = "\
    SELECT scope, type, version, NULL FROM versions
    UNION ALL
    SELECT NULL, NULL, position, hash FROM (SELECT position, hash FROM entries ORDER BY position DESC LIMIT 1) AS head
    UNION ALL
    SELECT NULL, kind, position, NULL
    FROM (SELECT position, kind FROM seals ORDER BY position DESC, kind DESC LIMIT 1) AS last_seal";

impl Tip {
    pub(crate) fn read(session: &dyn Session) -> Stored<Self> {
        let mut tip = Self::default();
        session.for_each(TIP, &[], |row| match (row.get(0), row.get(1)) {
            (Value::Null, Value::Null) => tip.head = Head::new(row.position(2), row.hash(3)),
            (Value::Null, _) => tip.last_seal = Some(LastSeal::new(row.position(2), &row.text(1))),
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
