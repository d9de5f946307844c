//! Counts rows without reading them, which no index of either database can.
//!
//! A tally cuts one ordering of a table into blocks of some hundred rows, and stores where each begins and how many it
//! holds. The number of rows before any place is then a sum over blocks, and a look into one of them.

mod sort_key;
mod upkeep;

use turnlog_core::{Order, Table};
use turnlog_runtime::{Cell, Select, orderings, store::Stored};

use self::sort_key::SortKey;
pub(crate) use self::upkeep::update;
use crate::{database::Dialect, select::Reading, transaction::Sql, value::Value};

/// The table that holds the tallies of the table `counted`.
pub(crate) fn table_name(counted: &str) -> String {
    format!("tally_{counted}")
}

pub(crate) fn definition(dialect: &Dialect, counted: &str, table: &Table) -> String {
    let (name, Dialect { text, integer, table_options, .. }) = (table_name(counted), dialect);
    let mut sql = format!(
        "CREATE TABLE {name} (ordering {integer}, start {text}, size {integer}, PRIMARY KEY (ordering, start)) {table_options};"
    );
    sql.extend(orderings(table).enumerate().map(|(number, _)| format!("INSERT INTO {name} VALUES ({number}, '', 0);")));
    sql
}

/// The rows after `start`, up to and with the start of the next block. The first block starts at the empty sort key.
struct Block {
    start: SortKey,
    size: u64,
}

/// The tally of one of a table's orderings.
pub(crate) struct Tally<'a> {
    sql: &'a Sql<'a>,
    counted: &'a str,
    name: String,
    number: u64,
    /// All of the table's rows, in that ordering.
    all: Select,
}

impl<'a> Tally<'a> {
    pub(crate) fn new(sql: &'a Sql<'a>, counted: &'a str, table: Table, number: usize, order: Vec<Order>) -> Self {
        let all = Select { order, ..Select::all(table) };
        Self { sql, counted, name: table_name(counted), number: number as u64, all }
    }

    /// Counts the rows of `select`, whose `serving_ordering` must be this tally's ordering.
    pub(crate) fn count(&self, select: &Select) -> Stored<u64> {
        self.sql.session.require_unswapped(self.counted);
        let mut spans: Vec<_> = select.ranges().iter().map(|range| SortKey::around(&self.all.order, range)).collect();
        spans.retain(|(from, to)| from < to);
        spans.sort();
        spans.dedup_by(|(from, to), (_, end)| {
            let adjoins = from == end;
            if adjoins {
                end.clone_from(to);
            }
            adjoins
        });
        spans.iter().map(|(from, to)| Ok(self.rows_before(to)?.saturating_sub(self.rows_before(from)?))).sum()
    }

    fn rows_before(&self, key: &SortKey) -> Stored<u64> {
        let name = &self.name;
        let query = format!(
            "SELECT start, size, (SELECT CAST(sum(size) AS bigint) FROM {name} WHERE ordering = $1 AND start < $2) \
             FROM {name} WHERE ordering = $1 AND start < $2 ORDER BY start DESC LIMIT 1"
        );
        let found = self.sql.session.collect(&query, &[self.number.into(), Value::Text(key.as_str())], |row| {
            (Block { start: SortKey::stored(row.text(0)), size: row.number(1) }, row.number(2))
        })?;
        let Some((block, through_block)) = found.first() else { return Ok(0) };
        let within = self.places_in(block)?.partition_point(|place| SortKey::of(&self.all.order, place) < *key);
        Ok(through_block.saturating_sub(block.size) + within as u64)
    }

    /// Reads the rows of `block`, but only the columns that they are ordered by, which the ordering's index holds.
    fn places_in(&self, block: &Block) -> Stored<Vec<Vec<Cell>>> {
        let select = Select { after: block.start.place(&self.all.order), limit: Some(block.size), ..self.all.clone() };
        Reading { table_name: self.counted, columns: &select.order_columns(), select: &select }.collect(self.sql)
    }
}
