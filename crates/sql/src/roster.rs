//! The table of what each player holds.

use turnlog_core::{PlayerId, StreamId};
use turnlog_runtime::{Holding, RosterKey, store::Stored};

use crate::{
    database::Insert,
    transaction::Sql,
    value::{
        Cells,
        SqlType::{self, Integer, Text},
        Value, members, searchable,
    },
};

const COLUMNS: [(&str, SqlType); 4] = [("stream", Text), ("seat", Text), ("player", Text), ("ordinal", Integer)];

pub(crate) fn of(sql: &Sql<'_>, player: &PlayerId, after: &RosterKey, until: u64, limit: u64) -> Stored<Vec<Holding>> {
    let rest = "WHERE player = $1 AND (ordinal, stream, seat) > ($2, $3, $4) AND ordinal <= $5 \
                ORDER BY ordinal, stream, seat LIMIT $6";
    let (stream, seat) = (searchable(&after.stream), searchable(&after.seat));
    let after = [player.as_str().into(), after.order.into(), (&stream).into(), (&seat).into()];
    select(sql, rest, &[&after[..], &[until.into(), limit.into()]].concat())
}

pub(crate) fn after(sql: &Sql<'_>, stream: Option<&StreamId>, limit: u64) -> Stored<Vec<Holding>> {
    let rest = "WHERE stream > $1 AND stream <= (SELECT max(stream) FROM \
                (SELECT stream FROM roster WHERE stream > $1 ORDER BY stream LIMIT $2) AS page) ORDER BY stream, seat";
    select(sql, rest, &[stream.map_or("", StreamId::as_str).into(), limit.into()])
}

pub(crate) fn replace(sql: &Sql<'_>, streams: &[&StreamId], holdings: &[Holding]) -> Stored<()> {
    if !streams.is_empty() {
        let listed = (sql.dialect.among)(&format!("SELECT key FROM {}", sql.dialect.members));
        let streams = members(streams.iter().map(|stream| (stream.as_str(), 0)));
        sql.session.execute(&format!("DELETE FROM roster WHERE stream {listed}"), &[(&streams).into()])?;
    }
    let values: Vec<_> = holdings.iter().flat_map(row).collect();
    sql.session.insert(&Insert { table: "roster", columns: &COLUMNS, replacing: &[], values: &values })
}

fn row(holding: &Holding) -> [Value<'_>; 4] {
    [holding.stream.as_str().into(), holding.seat_text().into(), holding.player.as_str().into(), holding.order().into()]
}

pub(crate) fn note_survey(sql: &Sql<'_>, kind: &str, has_roster: bool) -> Stored<()> {
    let values = &["".into(), kind.into(), "".into(), u64::from(has_roster).into()];
    sql.session.insert(&Insert { table: "roster", columns: &COLUMNS, replacing: &["stream", "seat"], values })
}

/// Reads rows of the roster, and leaves out any whose player is not a valid id.
fn select(sql: &Sql<'_>, rest: &str, parameters: &[Value<'_>]) -> Stored<Vec<Holding>> {
    let read = |row: &dyn Cells| {
        let (seat, ended) = (row.text(1).parse().ok(), RosterKey::ended(row.number(3)));
        Some(Holding { stream: row.stream(0), seat, player: row.text(2).parse().ok()?, ended })
    };
    let rows = sql.collect_from("roster", ("stream, seat, player, ordinal", rest), parameters, read)?;
    Ok(rows.into_iter().flatten().collect())
}
