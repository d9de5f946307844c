//! What a read model is made of: tables, the projection that fills them, and queries.

mod projection;
mod query;
mod rows;
mod table;

pub use projection::{Plan, Projection, ProjectionError};
pub use query::Query;
pub use rows::Rows;
pub use table::{Column, Order, Row, Table};
