use serde::{Serialize, de::DeserializeOwned};

use crate::erased::ColumnType;

/// A row of a read model: a struct with one named field for each column of its table.
///
/// ```
/// # use turnlog_core::{Column, Order, Row, Table};
/// #[derive(serde::Serialize, serde::Deserialize)]
/// struct Score {
///     player: String,
///     points: u32,
/// }
///
/// impl Row for Score {
///     const TABLE: Table = Table::new("scores", &[Column::text("player").key(), Column::integer("points")])
///         .indexed_by(&[&[Order::descending("points")]]);
/// }
/// ```
pub trait Row: Serialize + DeserializeOwned + Send + 'static {
    /// The table that holds these rows.
    const TABLE: Table;
}

/// A table of a read model. In the database its name begins with `view_`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Table {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub columns: &'static [Column],
    #[doc(hidden)]
    pub indexes: &'static [&'static [Order]],
    #[doc(hidden)]
    pub is_per_event: bool,
}

impl Table {
    /// Names hold up to 32 of a-z, 0-9 and `_`. At least one column is part of the [key](Column::key).
    pub const fn new(name: &'static str, columns: &'static [Column]) -> Self {
        Self { name, columns, indexes: &[], is_per_event: false }
    }

    /// Adds an index for each list of columns. The key is indexed anyway.
    #[must_use]
    pub const fn indexed_by(self, indexes: &'static [&'static [Order]]) -> Self {
        Self { indexes, ..self }
    }

    /// Promises that each event puts one row, which never changes and has the event's `stream`, `version` and `position`.
    #[doc(hidden)]
    #[must_use]
    pub const fn per_event(self) -> Self {
        Self { is_per_event: true, ..self }
    }

    /// Its name, without `view_`.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// Its columns, in order.
    pub const fn columns(&self) -> &'static [Column] {
        self.columns
    }
}

/// A column of a [`Table`]. An `Option` field that is `None` is stored as NULL.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Column {
    #[doc(hidden)]
    pub name: &'static str,
    #[doc(hidden)]
    pub column_type: ColumnType,
    #[doc(hidden)]
    pub is_key: bool,
}

impl Column {
    const fn new(name: &'static str, column_type: ColumnType) -> Self {
        Self { name, column_type, is_key: false }
    }

    /// For strings, ids, names, times and plain enums. Text is compared and ordered by its UTF-8 bytes.
    ///
    /// If the row's field is a [`Timestamp`](crate::Timestamp), a filter may spell its time in any way that one is read.
    pub const fn text(name: &'static str) -> Self {
        Self::new(name, ColumnType::Text)
    }

    /// For whole numbers that fit an `i64`.
    pub const fn integer(name: &'static str) -> Self {
        Self::new(name, ColumnType::Integer)
    }

    /// For a `bool`.
    pub const fn boolean(name: &'static str) -> Self {
        Self::new(name, ColumnType::Boolean)
    }

    /// For anything else, stored as JSON text.
    pub const fn json(name: &'static str) -> Self {
        Self::new(name, ColumnType::Json)
    }

    /// Makes it part of the key that tells rows apart. It cannot be NULL.
    #[must_use]
    pub const fn key(self) -> Self {
        Self { is_key: true, ..self }
    }

    /// Its name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    /// What it holds: `text`, `integer`, `boolean` or `json`.
    pub const fn type_name(&self) -> &'static str {
        match self.column_type {
            ColumnType::Text => "text",
            ColumnType::Integer => "integer",
            ColumnType::Boolean => "boolean",
            ColumnType::Json => "json",
        }
    }

    /// Whether it is part of the [key](Column::key).
    pub const fn is_key(&self) -> bool {
        self.is_key
    }
}

/// A column and a direction. NULL counts as the lowest value.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Order {
    #[doc(hidden)]
    pub column: &'static str,
    #[doc(hidden)]
    pub descending: bool,
}

impl Order {
    /// Lowest first.
    pub const fn ascending(column: &'static str) -> Self {
        Self { column, descending: false }
    }

    /// Highest first.
    pub const fn descending(column: &'static str) -> Self {
        Self { column, descending: true }
    }
}
