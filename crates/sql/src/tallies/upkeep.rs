//! Keeps tallies true, in the transaction that changes the rows.

use std::collections::BTreeMap;

use turnlog_core::Table;
use turnlog_runtime::{Cell, cells, orderings, store::Stored};

use super::{Block, SortKey, Tally};
use crate::{
    database::Insert,
    transaction::Sql,
    value::{SqlType, Value},
};

/// The usual size of a block. One is split at twice this size, and merged into the one before it if both fit in this
/// size.
const BLOCK_ROWS: u64 = 400;

/// Updates every tally of the table `counted`, which has just lost the rows `removed` and gained `added`.
pub(crate) fn update(
    sql: &Sql<'_>,
    counted: &str,
    table: Table,
    removed: &[Vec<Cell>],
    added: &[Vec<Cell>],
) -> Stored<()> {
    for (number, order) in orderings(&table).enumerate() {
        let mut changes = BTreeMap::<SortKey, i64>::new();
        for (rows, change) in [(removed, -1), (added, 1)] {
            for row in rows {
                let place = order.iter().filter_map(|order| cells::named(&table, row, order.column));
                *changes.entry(SortKey::of(&order, place)).or_default() += change;
            }
        }
        changes.retain(|_, change| *change != 0);
        Tally::new(sql, counted, table, number, order).apply(&changes)?;
    }
    Ok(())
}

impl Tally<'_> {
    fn apply(&self, changes: &BTreeMap<SortKey, i64>) -> Stored<()> {
        let (Some(first), Some(last)) = (changes.keys().next(), changes.keys().next_back()) else { return Ok(()) };
        let stored = self.blocks_around(first, last)?;
        let mut sizes = stored.clone();
        for (key, change) in changes {
            if let Some((_, size)) = sizes.range_mut(..key).next_back() {
                *size = size.saturating_add_signed(*change);
            }
        }
        let sizes = self.evened(sizes)?;

        let delete = format!("DELETE FROM {} WHERE ordering = $1 AND start = $2", self.name);
        for start in stored.keys().filter(|start| !sizes.contains_key(start)) {
            self.sql.session.execute(&delete, &[self.number.into(), Value::Text(start.as_str())])?;
        }
        let mut values = Vec::new();
        for (start, size) in sizes.iter().filter(|(start, size)| stored.get(start) != Some(size)) {
            values.extend([self.number.into(), Value::Text(start.as_str()), Value::from(*size)]);
        }
        let columns = &[("ordering", SqlType::Integer), ("start", SqlType::Text), ("size", SqlType::Integer)];
        self.sql.session.insert(&Insert {
            table: &self.name,
            columns,
            replacing: &["ordering", "start"],
            values: &values,
        })
    }

    /// The sizes of the blocks that hold `first` to `last`, and of the one before them, which they may join.
    fn blocks_around(&self, first: &SortKey, last: &SortKey) -> Stored<BTreeMap<SortKey, u64>> {
        let name = &self.name;
        let query = format!(
            "SELECT start, size FROM {name} WHERE ordering = $1 AND start < $3 AND start >= coalesce(\
             (SELECT start FROM {name} WHERE ordering = $1 AND start < $2 ORDER BY start DESC LIMIT 1 OFFSET 1), '')"
        );
        let parameters = [self.number.into(), Value::Text(first.as_str()), Value::Text(last.as_str())];
        let blocks =
            self.sql.session.collect(&query, &parameters, |row| (SortKey::stored(row.text(0)), row.number(1)))?;
        Ok(blocks.into_iter().collect())
    }

    fn evened(&self, sizes: BTreeMap<SortKey, u64>) -> Stored<BTreeMap<SortKey, u64>> {
        let mut evened = BTreeMap::<SortKey, u64>::new();
        for (mut start, size) in sizes {
            if size >= 2 * BLOCK_ROWS {
                for places in self.places_in(&Block { start: start.clone(), size })?.chunks(BLOCK_ROWS as usize) {
                    evened.insert(start, places.len() as u64);
                    start = SortKey::of(&self.all.order, places.last().into_iter().flatten());
                }
            } else if let Some(before) = evened.values_mut().next_back().filter(|before| **before + size <= BLOCK_ROWS)
            {
                *before += size;
            } else {
                evened.insert(start, size);
            }
        }
        Ok(evened)
    }
}
