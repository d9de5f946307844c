//! Which queries a table's key and indexes serve without reading a row in vain.

use std::iter;

use turnlog_core::{Order, Table, erased::Comparison};

use super::Select;
use crate::cells;

/// `order`, followed by the key columns that it lacks, so that no two rows tie.
pub fn total_order(table: &Table, order: &[Order]) -> Vec<Order> {
    let unused = cells::key_columns(table).filter(|key| order.iter().all(|order| order.column != key.name));
    order.iter().copied().chain(unused.map(|key| Order::ascending(key.name))).collect()
}

/// The total orders in which the store keeps a table's rows: that of its key, and then those of its indexes.
pub fn orderings(table: &Table) -> impl Iterator<Item = Vec<Order>> {
    iter::once(&[][..]).chain(table.indexes.iter().copied()).map(|order| total_order(table, order))
}

pub(super) fn reversed(order: Order) -> Order {
    if order.descending { Order::ascending(order.column) } else { Order::descending(order.column) }
}

/// As in `-wins,losses`.
pub(super) fn spelled(order: &[Order]) -> String {
    let term = |order: &Order| format!("{}{}", if order.descending { "-" } else { "" }, order.column);
    order.iter().map(term).collect::<Vec<_>>().join(",")
}

impl Select {
    /// The first of the table's [`orderings`] that holds the query's rows side by side and in its order, or in the
    /// reverse of it. It comes with its number.
    pub fn serving_ordering(&self) -> Option<(usize, Vec<Order>)> {
        let wanted: Vec<_> = self.total_order().into_iter().filter(|order| !self.fixes(order.column)).collect();
        let backwards: Vec<_> = wanted.iter().copied().map(reversed).collect();
        let serves =
            |ordering: &[Order]| self.rest_of(ordering).is_some_and(|rest| rest == wanted || rest == backwards);
        orderings(&self.table).enumerate().find(|(_, ordering)| serves(ordering))
    }

    /// What is left of `ordering` after the columns that the filters fix, if it can seek all of the filters.
    pub(super) fn rest_of<'a>(&self, ordering: &'a [Order]) -> Option<&'a [Order]> {
        let (fixed, rest) = ordering.split_at(ordering.iter().take_while(|order| self.fixes(order.column)).count());
        let mut gaps = 0;
        for condition in &self.conditions {
            let is_its = |order: &Order| order.column == condition.column.name;
            if fixed.iter().any(is_its) {
                continue;
            }
            gaps += usize::from(condition.comparison == Comparison::NotEqual);
            if !rest.first().is_some_and(is_its) || gaps > 1 {
                return None;
            }
        }
        Some(rest)
    }

    /// Whether a filter lets only one value of this column through.
    pub(super) fn fixes(&self, column: &str) -> bool {
        self.conditions.iter().any(|filter| filter.column.name == column && filter.comparison == Comparison::Equal)
    }
}
