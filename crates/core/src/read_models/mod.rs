//! What a read model is made of: tables, the projection that fills them, and queries.

mod cursor;
mod projection;
mod query;
mod readers;
mod rows;
mod table;

pub use cursor::Cursor;
pub use projection::{Plan, Projection, ProjectionError};
pub use query::Query;
pub use readers::Readers;
pub use rows::Rows;
pub use table::{Column, Order, Row, Table};
