//! A cursor holds the order that it was made for, followed by its place in that order as a JSON object.

use turnlog_core::{Column, Cursor, Invalid};

use super::{Select, indexes::spelled};
use crate::{Cell, cells, json::Members};

impl Select {
    pub fn cursor_after(&self, row: &[Cell]) -> Cursor {
        Cursor::new(self.cursor_heading() + &cells::to_json(&self.order_columns(), &self.place_of(row)))
    }

    pub(super) fn place_at(&self, cursor: &Cursor) -> Result<Vec<Cell>, Invalid> {
        let place = || {
            let Members(values) = serde_json::from_str(cursor.content().strip_prefix(&self.cursor_heading())?).ok()?;
            let cell = |column: &Column| {
                let (_, value) = values.iter().find(|(name, _)| name == column.name)?;
                cells::from_json(column, value).ok()
            };
            self.order_columns().iter().map(cell).collect::<Option<_>>()
        };
        place().ok_or_else(|| Invalid::new("the cursor does not come from a page of this table in this order"))
    }

    fn cursor_heading(&self) -> String {
        format!("{} {}", self.table.name, spelled(&self.total_order()))
    }
}
