//! The rows that a step of a projection has made.
//!
//! There are tens of thousands of them, so each key and each row is packed into one string. With an allocation for every
//! cell, a rebuild would spend a third of its time in the allocator.

use std::{collections::BTreeMap, fmt::Write};

use turnlog_core::Table;

use crate::Cell;

/// The last write to each row of one table.
#[derive(Debug)]
pub struct RowChanges {
    pub table: Table,
    /// By key. `None` deletes the row.
    rows: BTreeMap<Packed, Option<Packed>>,
    bytes: usize,
}

impl RowChanges {
    pub fn new(table: Table) -> Self {
        Self { table, rows: BTreeMap::new(), bytes: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// How many rows were put or deleted.
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    /// The size of its keys and rows.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn put(&mut self, row: &[Cell]) {
        let key = self.table.columns.iter().zip(row).filter(|(column, _)| column.is_key).map(|(_, cell)| cell);
        self.write(Packed::new(key), Some(Packed::new(row.iter())));
    }

    pub fn delete(&mut self, key: &[Cell]) {
        self.write(Packed::new(key.iter()), None);
    }

    fn write(&mut self, key: Packed, row: Option<Packed>) {
        let key_bytes = key.0.len();
        let bytes = |row: &Option<Packed>| key_bytes + row.as_ref().map_or(0, |row| row.0.len());
        self.bytes += bytes(&row);
        self.bytes -= self.rows.insert(key, row).as_ref().map_or(0, bytes);
    }

    /// Nothing if the row has not been written to, and `Some(None)` if it was deleted.
    pub fn get(&self, key: &[Cell]) -> Option<Option<Vec<Cell>>> {
        self.rows.get(&Packed::new(key.iter())).map(|row| row.as_ref().map(Packed::to_cells))
    }

    /// The rows that were put, in the order of their keys.
    pub fn rows(&self) -> impl Iterator<Item = &Packed> {
        self.rows.values().flatten()
    }

    /// The keys of the rows that were put or deleted.
    pub fn keys(&self) -> impl Iterator<Item = &Packed> {
        self.rows.keys()
    }

    pub fn deleted_keys(&self) -> impl Iterator<Item = &Packed> {
        self.rows.iter().filter(|(_, row)| row.is_none()).map(|(key, _)| key)
    }
}

/// Cells, each as a letter for its type, its value, and U+0000, which no cell holds. They are ordered as the cells are.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Packed(String);

/// A cell that borrows its text.
#[derive(Debug, Clone, Copy)]
pub enum CellRef<'a> {
    Null,
    Boolean(bool),
    Integer(i64),
    Text(&'a str),
}

impl Packed {
    fn new<'a>(cells: impl Iterator<Item = &'a Cell> + Clone) -> Self {
        let length = |cell: &Cell| 2 + if let Cell::Text(text) = cell { text.len() } else { 16 };
        let mut packed = String::with_capacity(cells.clone().map(length).sum());
        for cell in cells {
            match cell {
                Cell::Null => packed.push('a'),
                Cell::Boolean(value) => packed.push_str(if *value { "b1" } else { "b0" }),
                // With the sign flipped, the digits sort as the numbers do.
                Cell::Integer(number) => drop(write!(packed, "c{:016x}", number ^ i64::MIN)),
                Cell::Text(text) => packed.extend(["d", text]),
            }
            packed.push('\0');
        }
        Self(packed)
    }

    pub fn cells(&self) -> impl Iterator<Item = CellRef<'_>> {
        self.0.split_terminator('\0').map(|cell| match cell.split_at_checked(1) {
            Some(("b", value)) => CellRef::Boolean(value == "1"),
            Some(("c", digits)) => {
                CellRef::Integer(u64::from_str_radix(digits, 16).unwrap_or(0).cast_signed() ^ i64::MIN)
            }
            Some(("d", text)) => CellRef::Text(text),
            _ => CellRef::Null,
        })
    }

    pub fn to_cells(&self) -> Vec<Cell> {
        let owned = |cell| match cell {
            CellRef::Null => Cell::Null,
            CellRef::Boolean(value) => Cell::Boolean(value),
            CellRef::Integer(number) => Cell::Integer(number),
            CellRef::Text(text) => Cell::Text(text.to_owned()),
        };
        self.cells().map(owned).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn packed_cells_come_back_as_they_were_and_keep_their_order() {
        let numbers = [i64::MIN, -16, -1, 0, 9, 10, 255, i64::MAX].map(Cell::Integer);
        let texts = ["", "\u{1}", "a", "a b", "ab", "é"].map(|text| Cell::Text(text.to_owned()));
        let cells = [&[Cell::Null, Cell::Boolean(false), Cell::Boolean(true)][..], &numbers, &texts].concat();
        let rows: Vec<_> =
            cells.iter().flat_map(|one| cells.iter().map(|other| [one.clone(), other.clone()])).collect();
        let packed: Vec<_> = rows.iter().map(|row| Packed::new(row.iter())).collect();

        assert!(rows.is_sorted() && packed.is_sorted_by(|one, next| one < next));
        assert!(rows.iter().zip(&packed).all(|(row, packed)| packed.to_cells() == row));
    }
}
