//! Rows as the stores hold them. A row's fields find their columns by way of its JSON form.

use serde_json::value::RawValue;
use turnlog_core::{
    Column, Invalid, Row, Table,
    erased::{ColumnType, PersonalHandle, PersonalValues, TableType, handles_in},
};

use crate::json::{self, Members, Text};

/// One value in a table. Cells of one type are ordered as every store orders them.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Null,
    Boolean(bool),
    Integer(i64),
    Text(String),
}

/// The cell for a JSON value.
pub fn from_json(column: &Column, value: &RawValue) -> Result<Cell, Invalid> {
    let json = value.get();
    let cell = match column.column_type {
        _ if json == "null" => Some(Cell::Null),
        ColumnType::Json => Some(Cell::Text(json.to_owned())),
        ColumnType::Boolean => json.parse().ok().map(Cell::Boolean),
        ColumnType::Integer => json.parse().ok().map(Cell::Integer),
        ColumnType::Text => match serde_json::from_str(json) {
            // PostgreSQL cannot store this one character, and a read model is the same on every store.
            Ok(Text(text)) => (!text.contains('\0')).then(|| Cell::Text(text.into_owned())),
            Err(_) => json.parse::<i64>().is_ok().then(|| Cell::Text(json.to_owned())),
        },
    };
    cell.ok_or_else(|| {
        Invalid::new(format!("{json} does not fit the {:?} column `{}`", column.column_type, column.name))
    })
}

/// The cells of `row`, in the order of its table's columns.
pub fn from_row(table: &Table, row: &RawValue) -> Result<Vec<Cell>, Invalid> {
    let Members(fields) = serde_json::from_str(row.get()).map_err(Invalid::new)?;
    let cell = |column: &Column| {
        let value = fields.iter().find(|(name, _)| name == column.name).map_or(RawValue::NULL, |(_, value)| value);
        stored_cell(column, value)
    };
    table.columns.iter().map(cell).collect()
}

fn stored_cell(column: &Column, value: &RawValue) -> Result<Cell, Invalid> {
    match from_json(column, value)? {
        Cell::Null if column.is_key => Err(Invalid::new(format!("the key column `{}` cannot be null", column.name))),
        cell => Ok(cell),
    }
}

pub fn key_columns(table: &Table) -> impl Iterator<Item = &'static Column> + use<> {
    table.columns.iter().filter(|column| column.is_key)
}

/// The cells of a key that is given as one value or as a tuple.
pub fn from_key(table: &Table, json: &RawValue) -> Result<Vec<Cell>, Invalid> {
    key_parts(table, json)?.map(|(column, part)| stored_cell(column, part)).collect()
}

/// Such a key's value for each of the key's columns.
pub fn key_parts<'a>(
    table: &Table,
    json: &'a RawValue,
) -> Result<impl Iterator<Item = (&'static Column, &'a RawValue)> + use<'a>, Invalid> {
    let parts: Vec<&RawValue> = serde_json::from_str(json.get()).unwrap_or_else(|_| vec![json]);
    let length = key_columns(table).count();
    if parts.len() != length {
        return Err(Invalid::new(format!("{json} is no key of `{}`, which has {length} key columns", table.name)));
    }
    Ok(key_columns(table).zip(parts))
}

/// The cell that `row` has in the column called `name`.
pub fn named<'a>(table: &Table, row: &'a [Cell], name: &str) -> Option<&'a Cell> {
    table.columns.iter().zip(row).find(|(column, _)| column.name == name).map(|(_, cell)| cell)
}

pub fn key_of(table: &Table, row: &[Cell]) -> Vec<Cell> {
    table.columns.iter().zip(row).filter(|(column, _)| column.is_key).map(|(_, cell)| cell.clone()).collect()
}

/// The cells as a JSON object with a member for each of `columns`.
pub fn to_json<'a>(columns: impl IntoIterator<Item = &'a Column>, row: &[Cell]) -> String {
    let mut object = String::from("{");
    for (index, (column, cell)) in columns.into_iter().zip(row).enumerate() {
        object.extend([if index == 0 { "\"" } else { ",\"" }, column.name, "\":"]);
        match cell {
            Cell::Null => object.push_str("null"),
            Cell::Boolean(value) => object.push_str(&value.to_string()),
            Cell::Integer(value) => object.push_str(&value.to_string()),
            Cell::Text(text) if column.column_type == ColumnType::Json => object.push_str(text),
            Cell::Text(text) => json::push_string(&mut object, text),
        }
    }
    object + "}"
}

/// The handles of the personal values in `row`.
pub fn handles(table: &Table, row: &[Cell]) -> Vec<PersonalHandle> {
    let may_have_any = row.iter().any(|cell| matches!(cell, Cell::Text(text) if text.contains("personal")));
    if may_have_any { handles_in(&to_json(table.columns, row)).collect() } else { Vec::new() }
}

pub fn to_row<R: Row>(row: &[Cell], values: &PersonalValues) -> Result<R, Invalid> {
    serde_json::from_str(&values.show(&to_json(R::TABLE.columns, row))).map_err(|error| misfit(&R::TABLE, row, &error))
}

/// A row as its type serializes it.
pub fn present(
    TableType { table, present, .. }: &TableType,
    row: &[Cell],
    values: &PersonalValues,
) -> Result<Box<RawValue>, Invalid> {
    present(&values.show(&to_json(table.columns, row))).map_err(|error| misfit(table, row, &error))
}

fn misfit(table: &Table, row: &[Cell], error: &serde_json::Error) -> Invalid {
    let key = to_json(key_columns(table), &key_of(table, row));
    Invalid::new(format!("the row {key} of `{}` cannot be read: {error}", table.name))
}
