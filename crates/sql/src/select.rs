//! Queries on read models.

use std::ops::ControlFlow;

use turnlog_core::{Column, Order, Table};
use turnlog_runtime::{Cell, Comparison, Condition, Select, cells, store::Stored};

use crate::{
    database::{Dialect, quoted},
    transaction::Sql,
    value::{Cells, Value},
};

pub(crate) fn order_list(dialect: &Dialect, table: &Table, order: &[Order]) -> String {
    let term = |order: &Order| {
        // A key is never NULL, and its index serves only the plain directions.
        let direction = match (cells::key_columns(table).any(|key| key.name == order.column), order.descending) {
            (true, false) => "ASC",
            (true, true) => "DESC",
            (false, false) => dialect.ascending,
            (false, true) => dialect.descending,
        };
        format!("\"{}\" {direction}", order.column)
    };
    order.iter().map(term).collect::<Vec<_>>().join(", ")
}

/// A `WHERE` clause. Its values are added to `parameters`.
fn tests<'a>(conditions: &'a [Condition], parameters: &mut Vec<Value<'a>>) -> String {
    let mut clause = String::from("WHERE TRUE");
    for Condition { column, comparison, value } in conditions {
        let sign = match (comparison, value) {
            (Comparison::Equal, Cell::Null) => {
                clause += &format!(" AND \"{}\" IS NULL", column.name);
                continue;
            }
            (Comparison::Equal, _) => "=",
            (Comparison::NotEqual, _) => "IS DISTINCT FROM",
            (Comparison::Above, _) => ">",
            (Comparison::AtLeast, _) => ">=",
            (Comparison::Below, _) => "<",
            (Comparison::AtMost, _) => "<=",
        };
        parameters.push(Value::from(value));
        clause += &format!(" AND \"{}\" {sign} ${}", column.name, parameters.len());
    }
    clause
}

/// A query for some columns of one read-model table.
pub(crate) struct Reading<'a> {
    pub(crate) table_name: &'a str,
    pub(crate) columns: &'a [Column],
    pub(crate) select: &'a Select,
}

impl Reading<'_> {
    pub(crate) fn collect(&self, sql: &Sql<'_>) -> Stored<Vec<Vec<Cell>>> {
        let mut rows = Vec::new();
        self.visit(sql, false, &mut |row| {
            rows.push(row);
            ControlFlow::Continue(())
        })?;
        Ok(rows)
    }

    /// Each range is a statement of its own: joined by `OR`, no database would seek them in an index.
    pub(crate) fn visit(
        &self,
        sql: &Sql<'_>,
        is_long: bool,
        visit: &mut dyn FnMut(Vec<Cell>) -> ControlFlow<()>,
    ) -> Stored<()> {
        let Self { table_name, columns, select } = self;
        let names = quoted(columns.iter().map(|column| column.name));
        let order = order_list(sql.dialect, &select.table, &select.total_order());
        let ranges = select.ranges();
        // The database does not say how many rows it has skipped, which the next range would need to know.
        let (offset, mut to_skip) = if ranges.len() == 1 { (select.offset, 0) } else { (0, select.offset) };
        let mut wanted = select.limit.unwrap_or(u64::MAX);
        sql.session.require_unswapped(table_name);
        for range in &ranges {
            if wanted == 0 {
                break;
            }
            let mut parameters = vec![Value::from(wanted.saturating_add(to_skip)), Value::from(offset)];
            let tests = tests(range, &mut parameters);
            let query = format!("SELECT {names} FROM {table_name} {tests} ORDER BY {order} LIMIT $1 OFFSET $2");
            let mut take = |row: &dyn Cells| {
                if to_skip > 0 {
                    to_skip -= 1;
                    return ControlFlow::Continue(());
                }
                let flow = visit(read_row(columns, row));
                wanted = if flow.is_break() { 0 } else { wanted.saturating_sub(1) };
                flow
            };
            if is_long {
                sql.session.scan(&query, &parameters, &mut take)?
            } else {
                sql.session.query(&query, &parameters, &mut take)?
            }
        }
        Ok(())
    }
}

/// Counts with `count(*)`, which unlike a tally reads every row that it counts.
pub(crate) fn count(sql: &Sql<'_>, table_name: &str, select: &Select) -> Stored<u64> {
    let mut rows = 0;
    sql.session.require_unswapped(table_name);
    for range in &select.ranges() {
        let mut parameters = Vec::new();
        let query = format!("SELECT count(*) FROM {table_name} {}", tests(range, &mut parameters));
        sql.session.for_each(&query, &parameters, |row| rows += row.number(0))?;
    }
    Ok(rows)
}

fn read_row(columns: &[Column], row: &dyn Cells) -> Vec<Cell> {
    columns.iter().enumerate().map(|(index, column)| row.cell(index, column.column_type)).collect()
}

/// Well within what every database takes in one statement.
const MAX_PARAMETERS: usize = 8192;

pub(crate) fn with_keys(sql: &Sql<'_>, name: &str, table: &Table, keys: &[Vec<Cell>]) -> Stored<Vec<Vec<Cell>>> {
    let mut tests = Vec::new();
    for (number, column) in (1..).zip(cells::key_columns(table)) {
        tests.push(format!("{name}.\"{}\" = wanted.column{number}", column.name));
    }
    let lookup = (sql.dialect.each_with)(name, &tests.join(" AND "));
    let columns: Vec<_> = table.columns.iter().map(|column| format!("{name}.\"{}\"", column.name)).collect();
    let columns = columns.join(", ");
    let width = tests.len().clamp(1, MAX_PARAMETERS);
    let mut rows = Vec::new();
    sql.session.require_unswapped(name);
    for keys in keys.chunks(MAX_PARAMETERS / width) {
        let parameters: Vec<_> = keys.iter().flatten().map(Value::from).collect();
        let places: Vec<_> = (1..=parameters.len()).map(|number| format!("${number}")).collect();
        let list = places.chunks(width).map(|key| key.join(", ")).collect::<Vec<_>>().join("), (");
        let query = format!("SELECT {columns} FROM (VALUES ({list})) AS wanted {lookup}");
        sql.session.for_each(&query, &parameters, |row| rows.push(read_row(table.columns, row)))?;
    }
    Ok(rows)
}
