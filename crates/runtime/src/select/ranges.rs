//! Cuts a query into ranges that an index can seek, whatever the directions and wherever NULLs stand.

use turnlog_core::{
    Column,
    erased::{ColumnType, Comparison},
};

use super::{Condition, Select, condition::tightened};
use crate::Cell;

impl Select {
    /// Lists of conditions whose rows, one list after the other, are the query's rows in its order.
    pub fn ranges(&self) -> Vec<Vec<Condition>> {
        let mut ranges = Vec::new();
        let parts = self.parts();
        for later in self.ranges_after() {
            ranges.extend(parts.iter().filter_map(|part| tightened(part.iter().chain(&later))));
        }
        ranges
    }

    /// First come the rows that differ from the place in its last column only, and last those that differ in its first.
    fn ranges_after(&self) -> Vec<Vec<Condition>> {
        let Some(place) = &self.after else { return vec![Vec::new()] };
        let (mut same, mut ranges) = (Vec::new(), Vec::new());
        for ((order, column), value) in self.total_order().iter().zip(self.order_columns()).zip(place) {
            for condition in beyond(column, order.descending, value).into_iter().rev() {
                ranges.push([same.as_slice(), &[condition]].concat());
            }
            same.push(Condition::equal(column, value.clone()));
        }
        ranges.reverse();
        ranges
    }

    /// Splits a "not equal" filter into the ranges before and after its value, which an index can seek.
    fn parts(&self) -> Vec<Vec<Condition>> {
        let is_gap =
            |condition: &Condition| condition.comparison == Comparison::NotEqual && !self.fixes(condition.column.name);
        let mut others = self.conditions.clone();
        let Some(gap) = others.iter().position(is_gap).filter(|_| self.serving_ordering().is_some()) else {
            return vec![others];
        };
        let Condition { column, value, .. } = others.remove(gap);
        let descending = self.order.iter().any(|order| order.column == column.name && order.descending);
        let sides = beyond(column, !descending, &value).into_iter().rev().chain(beyond(column, descending, &value));
        sides.map(|side| [others.as_slice(), &[side]].concat()).collect()
    }
}

/// The values that follow `value` in one direction, nearest first. NULL counts as the lowest.
fn beyond(column: Column, descending: bool, value: &Cell) -> Vec<Condition> {
    let condition = |comparison, value| Condition { column, comparison, value };
    match (descending, value) {
        (false, Cell::Null) => vec![condition(Comparison::AtLeast, lowest(column.column_type))],
        (false, _) => vec![condition(Comparison::Above, value.clone())],
        (true, Cell::Null) => Vec::new(),
        (true, _) if column.is_key => vec![condition(Comparison::Below, value.clone())],
        (true, _) => vec![condition(Comparison::Below, value.clone()), Condition::equal(column, Cell::Null)],
    }
}

fn lowest(column_type: ColumnType) -> Cell {
    match column_type {
        ColumnType::Integer => Cell::Integer(i64::MIN),
        ColumnType::Boolean => Cell::Boolean(false),
        ColumnType::Text | ColumnType::Json => Cell::Text(String::new()),
    }
}
