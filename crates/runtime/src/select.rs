use serde_json::value::RawValue;
use turnlog_core::{
    Column, Invalid, Order, Query, Row, Table, Timestamp,
    erased::{Clause, ColumnType, Comparison, Operand, TableType},
};

use crate::{Cell, cells, json, suggestion};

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
        Self::new(&TableType::of::<R>(), query.into_clauses())
    }

    pub fn new(known: &TableType, clauses: Vec<Clause>) -> Result<Self, Invalid> {
        let mut select = Self::all(known.table);
        for clause in clauses {
            match clause {
                Clause::Filter { column, comparison, operand } => {
                    let column = select.column(&column)?;
                    let value = match cell_for(&column, operand)? {
                        Cell::Text(text)
                            if column.column_type == ColumnType::Text && (known.holds_time)(column.name) =>
                        {
                            time_cell(text).map_err(|invalid| invalid.in_field(column.name))?
                        }
                        cell => cell,
                    };
                    select.conditions.push(Condition { column, comparison, value });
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
    if column.column_type == ColumnType::Integer
        && let Some(whole) = json::whole_number(&text)
    {
        return cell_for(column, Operand::typed(whole));
    }
    if column.column_type == ColumnType::Boolean
        && let Ok(flag) = text.trim().to_ascii_lowercase().parse()
    {
        return Ok(Cell::Boolean(flag));
    }
    match serde_json::from_str::<&RawValue>(&text) {
        Ok(json) if column.column_type != ColumnType::Text => cells::from_json(column, json),
        _ => cell_for(column, Operand::typed(text)),
    }
}

/// Times are stored as text of one form and compared by its bytes, so a filter's time must take that form too.
fn time_cell(text: String) -> Result<Cell, Invalid> {
    if text == "null" {
        return Ok(Cell::Null);
    }
    // The start of that form, such as `2026-12`, is no time, but sorts just before every time that begins with it.
    let first = Timestamp::default().to_string();
    let fits = |(given, form): (u8, u8)| given == form || given.is_ascii_digit() && form.is_ascii_digit();
    let is_start_of_form = text.len() < first.len() && text.bytes().zip(first.bytes()).all(fits);
    match text.parse::<Timestamp>() {
        Ok(time) => Ok(Cell::Text(time.to_string())),
        Err(_) if is_start_of_form => Ok(Cell::Text(text)),
        Err(invalid) => Err(invalid),
    }
}

/// `order`, followed by the key columns that it lacks, so that no two rows tie.
pub fn total_order(table: &Table, order: &[Order]) -> Vec<Order> {
    let unused = cells::key_columns(table).filter(|key| order.iter().all(|order| order.column != key.name));
    order.iter().copied().chain(unused.map(|key| Order::ascending(key.name))).collect()
}
