//! States, lists of streams, and queries of read models.

mod listing;
mod moment;
mod query;
mod state;

pub use listing::Listing;
pub use moment::Moment;
pub use query::TableQuery;
pub use state::{State, StateRequest};
