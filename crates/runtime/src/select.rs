use serde_json::value::RawValue;
use turnlog_core::{
    Column, Invalid, Order, Query, Row, Table,
    erased::{Clause, ColumnType, Comparison, Operand},
};

use crate::{Cell, cells, suggestion};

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

impl Select {
    pub fn all(table: Table) -> Self {
        Self { table, conditions: Vec::new(), after_key: None, order: Vec::new(), limit: None, offset: 0 }
    }

    pub fn of<R: Row>(query: Query<R>) -> Result<Self, Invalid> {
        Self::new(R::TABLE, query.into_clauses())
    }

    pub fn new(table: Table, clauses: Vec<Clause>) -> Result<Self, Invalid> {
        let mut select = Self::all(table);
        for clause in clauses {
            match clause {
                Clause::Filter { column, comparison, operand } => {
                    let column = select.column(&column)?;
                    select.conditions.push(Condition { column, comparison, value: cell_for(&column, operand)? });
                }
                Clause::Order { column, descending } => {
                    let column = select.column(&column)?.name;
                    select.order.push(if descending { Order::descending(column) } else { Order::ascending(column) });
                }
                Clause::Limit(rows) => select.limit = Some(rows),
                Clause::Offset(rows) => select.offset = rows,
            }
        }
        Ok(select)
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
}

fn cell_for(column: &Column, operand: Operand) -> Result<Cell, Invalid> {
    let text = match operand {
        Operand::Json(json) => return cells::from_json(column, &json?),
        Operand::Text(text) => text,
    };
    match serde_json::from_str::<&RawValue>(&text) {
        Ok(json) if column.column_type != ColumnType::Text => cells::from_json(column, json),
        _ => cell_for(column, Operand::typed(text)),
    }
}

/// `order`, followed by the key columns that it lacks, so that no two rows tie.
pub fn total_order(table: &Table, order: &[Order]) -> Vec<Order> {
    let unused = cells::key_columns(table).filter(|key| order.iter().all(|order| order.column != key.name));
    order.iter().copied().chain(unused.map(|key| Order::ascending(key.name))).collect()
}
