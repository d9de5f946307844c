use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};

use crate::{Caller, Cursor, Invalid};

/// One call of a query's methods. It is checked against the table when the query runs.
#[derive(Debug, Clone)]
pub enum Clause {
    Filter { column: String, comparison: Comparison, operand: Operand },
    Order { column: String, descending: bool },
    Limit(u64),
    Offset(u64),
    After(Cursor),
    ReadBy(Caller),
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

/// What a column is compared with.
#[derive(Debug, Clone)]
pub enum Operand {
    Json(Result<Box<RawValue>, Invalid>),
    /// To be read by the column's type.
    Text(String),
}

impl Operand {
    pub fn typed(value: impl Serialize) -> Self {
        Self::Json(to_raw_value(&value).map_err(Invalid::new))
    }

    pub fn text(text: &str) -> Self {
        Self::Text(text.to_owned())
    }
}
