//! The table of personal values.
//!
//! A row is never deleted and never changes its size: it is erased by overwriting it with spaces. Otherwise SQLite would move
//! its neighbours between pages, and leave copies of them behind that no later erasure reaches.

use turnlog_core::{PlayerId, Position};
use turnlog_runtime::{Entry, PersonalValue, forgotten_by, store::Stored};

use crate::{
    database::Insert,
    transaction::{PERSONAL, Sql},
    value::{
        Cells,
        SqlType::{Integer, Text},
        Value, members,
    },
};

/// Values are padded to a multiple of this, so that an erased row hardly tells how long its value was.
const PADDING_BYTES: usize = 64;

const COLUMNS: &str = "personal.position, personal.ordinal, personal.player, personal.salt, personal.value";
const ORDER: &str = "ORDER BY personal.position, personal.ordinal";
const KEPT_OF_PLAYER: &str = "player = $1 AND (rtrim(salt) <> '' OR rtrim(value) <> '')";

pub(crate) fn add(sql: &Sql<'_>, added: &[PersonalValue]) -> Stored<()> {
    let pad = |json: &String| json.clone() + &" ".repeat(json.len().next_multiple_of(PADDING_BYTES) - json.len());
    let padded: Vec<_> = added.iter().map(|kept| pad(&kept.value)).collect();
    let mut values: Vec<Value<'_>> = Vec::new();
    for (PersonalValue { position, ordinal, player, salt, value: _ }, value) in added.iter().zip(&padded) {
        values.extend::<[Value<'_>; 5]>([
            (*position).into(),
            (*ordinal).into(),
            player.into(),
            salt.into(),
            value.into(),
        ]);
    }
    let columns = &[("position", Integer), ("ordinal", Integer), ("player", Text), ("salt", Text), ("value", Text)];
    sql.session.insert(&Insert { table: PERSONAL, columns, replacing: &[], values: &values })
}

/// Erases the earlier values of each player whom one of `entries` forgets.
pub(crate) fn erase(sql: &Sql<'_>, entries: &[&Entry]) -> Stored<()> {
    for entry in entries {
        let Some(player) = forgotten_by(entry) else { continue };
        let [salt, value] = ["salt", "value"].map(sql.dialect.blanked);
        let erase =
            format!("UPDATE personal SET salt = {salt}, value = {value} WHERE {KEPT_OF_PLAYER} AND position < $2");
        sql.session.execute(&erase, &[player.as_str().into(), entry.position.into()])?;
    }
    Ok(())
}

pub(crate) fn at(sql: &Sql<'_>, positions: &[Position]) -> Stored<Vec<PersonalValue>> {
    if positions.is_empty() || sql.missing.contains(&PERSONAL) {
        return Ok(Vec::new());
    }
    let found = (sql.dialect.each_with)(PERSONAL, "personal.position = CAST(wanted.value AS BIGINT)");
    let search = format!("SELECT {COLUMNS} FROM {} AS wanted {found} {ORDER}", sql.dialect.members);
    let wanted = members(positions.iter().map(|position| ("", position.get().min(i64::MAX as u64))));
    sql.session.collect(&search, &[(&wanted).into()], read)
}

pub(crate) fn of(sql: &Sql<'_>, player: &PlayerId) -> Stored<Vec<PersonalValue>> {
    sql.collect_from(PERSONAL, (COLUMNS, &format!("WHERE {KEPT_OF_PLAYER} {ORDER}")), &[player.as_str().into()], read)
}

fn read(row: &dyn Cells) -> PersonalValue {
    let [salt, value] = [3, 4].map(|column| row.text(column).trim_end_matches(' ').to_owned());
    PersonalValue { position: row.position(0), ordinal: row.small_number(1), player: row.text(2), salt, value }
}
