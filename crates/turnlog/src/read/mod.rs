//! States, lists of streams, and queries of read models.

mod grants;
mod listing;
mod moment;
mod page;
mod query;
mod question;
mod staff_commands;
mod state;
mod state_search;
mod table_query;

pub use listing::Listing;
pub use moment::Moment;
pub use page::{Page, Ranked};
pub use state::{State, StateRequest};
pub use state_search::{Mention, StateSearch};
pub use table_query::TableQuery;
