//! The table of seals.

use turnlog_core::Position;
use turnlog_runtime::{
    Seal,
    store::{Defect, LastSeal, Stored},
};

use crate::{
    database::Insert,
    transaction::{SEALS, Sql},
    value::{
        Cells,
        SqlType::{Integer, Text},
        Value,
    },
};

pub(crate) fn add(sql: &Sql<'_>, seals: &[Seal]) -> Stored<()> {
    let mut values: Vec<Value<'_>> = Vec::with_capacity(seals.len() * 4);
    for Seal { position, kind, after, signature } in seals {
        values.extend::<[Value<'_>; 4]>([(*position).into(), kind.into(), (*after).into(), signature.into()]);
    }
    if let Some(tip) = &mut *sql.tip.borrow_mut() {
        let added = seals.iter().map(|seal| LastSeal::new(seal.position, &seal.kind));
        tip.last_seal = added.chain(tip.last_seal).max_by_key(|seal| (seal.position, seal.is_fork));
    }
    let columns = &[("position", Integer), ("kind", Text), ("after", Integer), ("signature", Text)];
    sql.session.insert(&Insert { table: SEALS, columns, replacing: &[], values: &values })
}

pub(crate) fn between(sql: &Sql<'_>, after: Position, until: Position, limit: u64) -> Stored<Vec<Seal>> {
    let rest = "WHERE position > $1 AND position <= $2 ORDER BY position, kind LIMIT $3";
    let read = |row: &dyn Cells| Seal {
        position: row.position(0),
        kind: row.text(1),
        after: row.position(2),
        signature: row.text(3),
    };
    sql.collect_from(
        SEALS,
        ("position, kind, after, signature", rest),
        &[after.into(), until.into(), limit.into()],
        read,
    )
}

pub(crate) fn last(sql: &Sql<'_>) -> Stored<Option<LastSeal>> {
    if let Some(tip) = &*sql.tip.borrow() {
        return Ok(tip.last_seal);
    }
    let read = |row: &dyn Cells| LastSeal::new(row.position(0), &row.text(1));
    Ok(sql.collect_from(SEALS, ("position, kind", "ORDER BY position DESC, kind DESC LIMIT 1"), &[], read)?.pop())
}

/// Reports seals that lie outside the log: before position 1, or past `head`.
pub(crate) fn inspect(sql: &Sql<'_>, head: Position) -> Stored<Vec<Defect>> {
    let message = "the table `seals` has a row before position 1";
    let defect = |_: &dyn Cells| Defect { position: None, message: message.to_owned() };
    let mut defects = sql.collect_from(SEALS, ("1", "WHERE position < 1 LIMIT 1"), &[], defect)?;
    if let Some(LastSeal { position, .. }) = last(sql)?.filter(|last| last.position > head) {
        let message =
            format!("the table `seals` has a row here, but the log ends at position {head}: it was cut short");
        defects.push(Defect { position: Some(position), message });
    }
    Ok(defects)
}
