//! Queries on read models.

use turnlog_core::{Order, Table};
use turnlog_runtime::{Cell, Comparison, Condition, Select, cells, store::Stored, total_order};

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

pub(crate) fn rows(sql: &Sql<'_>, table_name: &str, select: &Select) -> Stored<Vec<Vec<Cell>>> {
    let Select { table, conditions, after_key, order, limit, offset } = select;
    let mut parameters = vec![Value::from(limit.unwrap_or(u64::MAX)), Value::from(*offset)];
    let mut bind = |cell| {
        parameters.push(Value::from(cell));
        format!("${}", parameters.len())
    };
    let mut tests = vec!["TRUE".to_owned()];
    for Condition { column, comparison, value } in conditions {
        let name = column.name;
        tests.push(match (comparison, value) {
            (Comparison::Equal, Cell::Null) => format!("\"{name}\" IS NULL"),
            (Comparison::Equal, _) => format!("\"{name}\" = {}", bind(value)),
            (Comparison::NotEqual, _) => format!("\"{name}\" IS DISTINCT FROM {}", bind(value)),
            (Comparison::Above, _) => format!("\"{name}\" > {}", bind(value)),
            (Comparison::AtLeast, _) => format!("\"{name}\" >= {}", bind(value)),
            (Comparison::Below, _) => format!("\"{name}\" < {}", bind(value)),
            (Comparison::AtMost, _) => format!("\"{name}\" <= {}", bind(value)),
        });
    }
    if let Some(key) = after_key {
        let columns = quoted(cells::key_columns(table).map(|column| column.name));
        tests.push(format!("({columns}) > ({})", key.iter().map(bind).collect::<Vec<_>>().join(", ")));
    }
    let query = format!(
        "SELECT {} FROM {table_name} WHERE {} ORDER BY {} LIMIT $1 OFFSET $2",
        quoted(table.columns.iter().map(|column| column.name)),
        tests.join(" AND "),
        order_list(sql.dialect, table, &total_order(table, order)),
    );
    sql.session.require_unswapped(table_name);
    sql.session.collect(&query, &parameters, |row| read_row(table, row))
}

fn read_row(table: &Table, row: &dyn Cells) -> Vec<Cell> {
    table.columns.iter().enumerate().map(|(index, column)| row.cell(index, column.column_type)).collect()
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
        sql.session.for_each(&query, &parameters, |row| rows.push(read_row(table, row)))?;
    }
    Ok(rows)
}
