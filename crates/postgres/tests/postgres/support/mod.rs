mod schema;

pub(crate) use schema::*;
