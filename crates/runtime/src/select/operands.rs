//! Reads the values that a query compares with.

use serde_json::value::RawValue;
use turnlog_core::{
    Column, Invalid, Timestamp,
    erased::{ColumnType, Operand, TableType},
};

use crate::{Cell, cells, json};

pub(super) fn cell(known: &TableType, column: &Column, operand: Operand) -> Result<Cell, Invalid> {
    match cell_for(column, operand)? {
        Cell::Text(text) if column.column_type == ColumnType::Text && (known.holds_time)(column.name) => {
            time_cell(text).map_err(|invalid| invalid.in_field(column.name))
        }
        cell => Ok(cell),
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
    // A month or a day that is cut after its first digit needs the one ending or the other.
    let begins_a_time = ["1970-01-01T00:00:00.000000Z", "1970-10-10T00:00:00.000000Z"]
        .iter()
        .any(|time| time.get(text.len()..).is_some_and(|rest| format!("{text}{rest}").parse::<Timestamp>().is_ok()));
    let is_start_of_form = begins_a_time && text.bytes().zip(first.bytes()).all(fits);
    match text.parse::<Timestamp>() {
        Ok(time) => Ok(Cell::Text(time.to_string())),
        Err(_) if is_start_of_form => Ok(Cell::Text(text)),
        Err(invalid) => Err(invalid),
    }
}
