//! Queries on read models, checked against their tables and put in terms that an index can serve.

mod condition;
mod cursor;
mod grants;
mod indexes;
mod operands;
mod ranges;

use turnlog_core::{
    Column, Invalid, Order, Query, Readers, Row, Table,
    erased::{Clause, Operand, TableType},
};

pub use self::{
    condition::Condition,
    grants::{SelectError, is_granted},
    indexes::{orderings, total_order},
};
use crate::{Cell, cells, suggestion};

/// A query whose columns and values are known to fit its table.
#[derive(Debug, Clone)]
pub struct Select {
    pub table: Table,
    pub conditions: Vec<Condition>,
    /// Only rows that come after this place: a value for each column of the [total order](total_order).
    pub after: Option<Vec<Cell>>,
    pub order: Vec<Order>,
    pub limit: Option<u64>,
    pub offset: u64,
}

impl Select {
    pub fn all(table: Table) -> Self {
        Self { table, conditions: Vec::new(), after: None, order: Vec::new(), limit: None, offset: 0 }
    }

    /// For a table that is granted to nobody.
    pub fn of<R: Row>(query: Query<R>) -> Result<Self, SelectError> {
        Self::new(&TableType::of::<R>(), &[], query.into_clauses())
    }

    pub fn new(known: &TableType, granted: &[Readers], clauses: Vec<Clause>) -> Result<Self, SelectError> {
        let callers = SelectError::unless_granted(known.table.name, granted, &clauses)?;
        let (mut select, mut cursor) = (Self::all(known.table), None);
        for clause in clauses {
            match clause {
                Clause::Filter { column, comparison, operand } => {
                    let column = select.column(&column)?;
                    let value = operands::cell(known, &column, operand)?;
                    select.conditions.push(Condition { column, comparison, value });
                }
                Clause::Order { column, descending } => {
                    let column = select.column(&column)?.name;
                    if select.order.iter().all(|earlier| earlier.column != column) {
                        let order = if descending { Order::descending(column) } else { Order::ascending(column) };
                        select.order.push(order);
                    }
                }
                Clause::Limit(rows) => select.limit = Some(rows),
                Clause::Offset(rows) => select.offset = rows,
                Clause::After(given) => cursor = Some(given),
                Clause::ReadBy(_) => {}
            }
        }
        for caller in &callers {
            select.confine_to(caller, granted)?;
        }
        select.after = cursor.map(|cursor| select.place_at(&cursor)).transpose()?;
        Ok(select)
    }

    /// The one row with this key.
    pub fn by_key(table: Table, key: &[Cell]) -> Self {
        let equal = |(&column, value): (&Column, &Cell)| Condition::equal(column, value.clone());
        Self { conditions: cells::key_columns(&table).zip(key).map(equal).collect(), ..Self::all(table) }
    }

    /// The one of its rows that has these values in the key's columns. Those that its filters fix may be left out.
    pub fn narrowed_to(&self, known: &TableType, key: Vec<(String, Operand)>) -> Result<Self, Invalid> {
        let mut one = Self { conditions: self.conditions.clone(), ..Self::all(self.table) };
        for (column, operand) in key {
            let column = self.column(&column)?;
            one.conditions.push(Condition::equal(column, operands::cell(known, &column, operand)?));
        }
        match cells::key_columns(&self.table).find(|column| !one.fixes(column.name)) {
            Some(Column { name, .. }) => Err(Invalid::new(format!("a row is named by its key: give its `{name}`"))),
            None => Ok(one),
        }
    }

    /// Those of its rows that come before `row`, nearest first.
    pub fn before(&self, row: &[Cell]) -> Self {
        Self {
            conditions: self.conditions.clone(),
            order: self.total_order().into_iter().map(indexes::reversed).collect(),
            after: Some(self.place_of(row)),
            ..Self::all(self.table)
        }
    }

    pub fn total_order(&self) -> Vec<Order> {
        total_order(&self.table, &self.order)
    }

    /// The cells that give `row` its place in the order.
    pub fn place_of(&self, row: &[Cell]) -> Vec<Cell> {
        self.total_order().iter().filter_map(|order| cells::named(&self.table, row, order.column)).cloned().collect()
    }

    /// The columns of the total order.
    pub fn order_columns(&self) -> Vec<Column> {
        self.total_order().iter().filter_map(|order| self.column(order.column).ok()).collect()
    }

    pub fn column(&self, name: &str) -> Result<Column, Invalid> {
        self.table.columns.iter().copied().find(|column| column.name == name).ok_or_else(|| {
            let names: Vec<_> = self.table.columns.iter().map(|column| column.name).collect();
            Invalid::new(format!("`{}` has no column `{name}`; {}", self.table.name, suggestion(name, &names)))
        })
    }
}
