use serde::Serialize;

use super::{Cell, cells, suggestion};
use crate::{Column, Invalid, Order, Query, Table};

/// A query whose columns and values are known to fit its table.
#[derive(Debug, Clone)]
pub struct Select {
    pub table: Table,
    pub conditions: Vec<Condition>,
    /// Only rows whose key is greater than this one.
    pub after_key: Option<Vec<Cell>>,
    pub order: Vec<Order>,
    pub limit: Option<u64>,
    pub offset: u64,
}

#[derive(Debug, Clone)]
pub struct Condition {
    pub column: Column,
    pub comparison: Comparison,
    pub value: Cell,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Above,
    AtLeast,
    Below,
    AtMost,
}

impl Select {
    pub fn all(table: Table) -> Self {
        Self { table, conditions: Vec::new(), after_key: None, order: Vec::new(), limit: None, offset: 0 }
    }

    pub fn of<R>(query: Query<R>) -> Result<Self, Invalid> {
        query.select
    }

    /// The one row with this key.
    pub fn by_key(table: Table, key: &[Cell]) -> Self {
        let equal = |(&column, value): (&Column, &Cell)| Condition {
            column,
            comparison: Comparison::Equal,
            value: value.clone(),
        };
        Self { conditions: cells::key_columns(&table).zip(key).map(equal).collect(), ..Self::all(table) }
    }

    pub fn column(&self, name: &str) -> Result<Column, Invalid> {
        self.table.columns.iter().copied().find(|column| column.name == name).ok_or_else(|| {
            let names: Vec<_> = self.table.columns.iter().map(|column| column.name).collect();
            Invalid::new(format!("`{}` has no column `{name}`; {}", self.table.name, suggestion(name, &names)))
        })
    }

    pub fn filter(mut self, column: &str, comparison: Comparison, value: &impl Serialize) -> Result<Self, Invalid> {
        let column = self.column(column)?;
        let value = cells::from_json(&column, &serde_json::value::to_raw_value(value).map_err(Invalid::new)?)?;
        self.conditions.push(Condition { column, comparison, value });
        Ok(self)
    }

    pub fn order_by(mut self, column: &str, descending: bool) -> Result<Self, Invalid> {
        self.order.push(Order { column: self.column(column)?.name, descending });
        Ok(self)
    }
}

impl Table {
    /// `order`, followed by the key columns that it lacks, so that no two rows tie.
    #[doc(hidden)]
    pub fn total_order(&self, order: &[Order]) -> Vec<Order> {
        let unused = cells::key_columns(self).filter(|key| order.iter().all(|order| order.column != key.name));
        order.iter().copied().chain(unused.map(|key| Order::ascending(key.name))).collect()
    }
}
