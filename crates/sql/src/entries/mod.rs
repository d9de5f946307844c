//! The log, entry by entry.

mod load;
mod search;

pub(crate) use load::read_event;
pub(crate) use search::{page, times, window, with_keys};
use turnlog_core::Head;
use turnlog_runtime::{
    Entry,
    store::{Defect, Stored},
};

use crate::{
    database::Insert,
    transaction::Sql,
    value::{
        SqlType::{Bytes, Integer, Text},
        Value,
    },
};

pub(crate) fn head(sql: &Sql<'_>) -> Stored<Head> {
    if let Some(tip) = &*sql.tip.borrow() {
        return Ok(tip.head);
    }
    let last = "SELECT position, hash FROM entries ORDER BY position DESC LIMIT 1";
    Ok(sql.session.collect(last, &[], |row| Head::new(row.position(0), row.hash(1)))?.pop().unwrap_or_default())
}

pub(crate) fn append(sql: &Sql<'_>, entries: &[&Entry]) -> Stored<()> {
    let mut values: Vec<Value<'_>> = Vec::with_capacity(entries.len() * 9);
    for entry in entries {
        for (ordinal, event) in (1u64..).zip(&entry.events) {
            values.extend::<[Value<'_>; 7]>([
                entry.position.into(),
                ordinal.into(),
                event.stream.as_str().into(),
                event.version.into(),
                (&event.event_type).into(),
                event.schema.into(),
                (&event.data).into(),
            ]);
        }
    }
    let columns = &[
        ("position", Integer),
        ("ordinal", Integer),
        ("stream", Text),
        ("version", Integer),
        ("type", Text),
        ("schema", Integer),
        ("data", Text),
    ];
    sql.session.insert(&Insert { table: "events", columns, replacing: &[], values: &values })?;

    values.clear();
    for entry in entries {
        let Entry { position, hash, time, actor, caller, key, meta, seed, rules, command, events: _ } = entry;
        values.extend::<[Value<'_>; 10]>([
            (*position).into(),
            hash.into(),
            time.into(),
            actor.into(),
            caller.into(),
            key.into(),
            meta.into(),
            seed.into(),
            (*rules).into(),
            command.into(),
        ]);
    }
    let columns = &[
        ("position", Integer),
        ("hash", Bytes),
        ("time", Text),
        ("actor", Text),
        ("caller", Text),
        ("key", Text),
        ("meta", Text),
        ("seed", Text),
        ("rules", Integer),
        ("command", Text),
    ];
    sql.session.insert(&Insert { table: "entries", columns, replacing: &[], values: &values })?;
    if let (Some(tip), Some(last)) = (&mut *sql.tip.borrow_mut(), entries.last()) {
        tip.head = last.head();
    }
    Ok(())
}

pub(crate) fn inspect(sql: &Sql<'_>) -> Stored<Vec<Defect>> {
    let mut defects = Vec::new();
    for message in sql.session.inspect_guards()? {
        defects.push(Defect { position: None, message });
    }
    for table in ["entries", "events"] {
        let before_the_first = format!("SELECT 1 FROM {table} WHERE position < 1 LIMIT 1");
        if !sql.session.collect(&before_the_first, &[], |_| ())?.is_empty() {
            defects
                .push(Defect { position: None, message: format!("the table `{table}` has a row before position 1") });
        }
    }
    let past_the_head = "SELECT DISTINCT position FROM events WHERE position > $1 ORDER BY position LIMIT 100";
    let head = head(sql)?.position();
    sql.session.for_each(past_the_head, &[head.into()], |row| defects.push(load::stray(row.position(0))))?;
    Ok(defects)
}
