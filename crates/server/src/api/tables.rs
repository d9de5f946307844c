use axum::http::Method;

use super::page::{LIMIT, Page, PageSize};
use crate::{
    access::Audience,
    http::{Call, Content, Parameter, Problem, Reply, Route, json},
};

pub(crate) const TABLE_PATH: &str = "/v1/tables/{table}";

/// Keeps filters apart from the other parameters, since a column may be called `limit`.
pub(crate) const FILTER_PREFIX: &str = "where.";

pub(super) fn route() -> Route {
    Route::new(Method::GET, TABLE_PATH, Audience::Viewers, rows)
        .named("query", "Rows of a read model, which show every command that was acknowledged before")
        .query([
            Parameter::text("where.*", "Only rows whose column holds this value."),
            Parameter::text("order", "Columns to order by, with `-` for highest first, as in `-wins,losses`."),
            Parameter::integer("offset", "Skips this many rows."),
            LIMIT,
        ])
        .gives(Content::Json(|_| schemars::Schema::default()))
}

async fn rows(call: Call) -> Reply {
    let (table, catalog) = (call.segment("table"), &call.app.catalog);
    if !catalog.tables().any(|known| known.name() == table) {
        let tables = catalog.tables().map(|known| known.name()).collect::<Vec<_>>().join(", ");
        return Err(Problem::not_found(format!("there is no table {table:?}; there are: {tables}")));
    }
    let (limit, offset) = (PageSize::of(&call)?, call.parameter::<u32>("offset")?.map_or(0, u64::from));
    let mut query = call.app.world.query_table(table).offset(offset).limit(limit.to_fetch());
    for (name, value) in &call.query {
        if let Some(column) = name.strip_prefix(FILTER_PREFIX) {
            query = query.equal(column, value);
        }
    }
    let mut ordered = Vec::new();
    for term in call.query.get("order").into_iter().flat_map(|order| order.split(',')).map(str::trim) {
        let column = term.strip_prefix('-').unwrap_or(term);
        if ordered.contains(&column) {
            return Err(Problem::invalid(format!("parameter `order`: {column:?} is named twice")));
        }
        ordered.push(column);
        query = if column == term { query.ascending(column) } else { query.descending(column) };
    }
    let page: Page<_, u64> = limit.page(query.await?, |_| offset + u64::from(limit.get()));
    json(&page)
}
