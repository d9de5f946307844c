use axum::http::Method;
use serde::Serialize;
use serde_json::value::RawValue;
use turnlog::{Catalog, Cursor, Table, TableQuery};

use super::page::{LIMIT, PageSize};
use crate::{
    access::{Audience, Bearer},
    http::{Call, Content, Parameter, Problem, Reply, Route, json},
};

pub(crate) const TABLE_PATH: &str = "/v1/tables/{table}";

/// These keep columns apart from the other parameters, since a column may be called `limit`.
pub(crate) const FILTER_PREFIX: &str = "where.";
pub(crate) const RANK_PREFIX: &str = "rank.";

/// A way to compare a column with a value.
pub(crate) struct Comparison {
    /// What follows the column in the parameter's name.
    pub(crate) ending: &'static str,
    pub(crate) words: &'static str,
    apply: fn(TableQuery, &str, &str) -> TableQuery,
}

pub(crate) const COMPARISONS: [Comparison; 6] = [
    Comparison { ending: "", words: "holds this value", apply: TableQuery::equal },
    Comparison { ending: ".ne", words: "holds anything but this value", apply: TableQuery::not_equal },
    Comparison { ending: ".gt", words: "is greater than this", apply: TableQuery::above },
    Comparison { ending: ".gte", words: "is this or greater", apply: TableQuery::at_least },
    Comparison { ending: ".lt", words: "is less than this", apply: TableQuery::below },
    Comparison { ending: ".lte", words: "is this or less", apply: TableQuery::at_most },
];

pub(super) fn route() -> Route {
    Route::new(Method::GET, TABLE_PATH, Audience::AnyToken, rows)
        .named("query", "Rows of a read model, which show every command that was acknowledged before")
        .query([
            Parameter::text("where.*", "Only rows whose column compares so with this value."),
            Parameter::text("order", "Columns to order by, with `-` for highest first, as in `-wins,losses`."),
            Parameter::integer("offset", "Skips this many rows."),
            Parameter::text("cursor", "Goes on after the page that gave this, which must have had the same order."),
            LIMIT,
            Parameter::flag("count", "Adds `count`: how many rows meet the filters, on all pages."),
            Parameter::text("rank.*", "Adds the `rank` and the `row` that has this key."),
        ])
        .gives(Content::Json(|_| schemars::Schema::default()))
}

/// The tables that `bearer` may learn of, which is not yet to read them.
pub(super) fn tables_known_to(catalog: &Catalog, bearer: &Bearer) -> Vec<Table> {
    let mut known: Vec<_> = catalog.public_tables().collect();
    if let Some(caller) = bearer.caller() {
        known.extend(catalog.tables_granted_to(&caller));
    }
    catalog.tables().filter(|table| known.contains(table)).collect()
}

#[derive(Serialize)]
struct TablePage {
    items: Vec<Box<RawValue>>,
    next: Option<u64>,
    cursor: Option<Cursor>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u64>,
    #[serde(flatten)]
    ranking: Option<Ranking>,
}

/// Both are null if the row is not among those that meet the filters.
#[derive(Serialize)]
struct Ranking {
    rank: Option<u64>,
    row: Option<Box<RawValue>>,
}

async fn rows(call: Call) -> Reply {
    let query = ordered(&call, filtered(&call, table(&call)?)?)?;
    let (limit, offset) =
        (u64::from(PageSize::of(&call)?.get()), call.parameter::<u32>("offset")?.map_or(0, u64::from));
    let (after, is_counted) = (call.parameter::<Cursor>("cursor")?, call.parameter("count")?.unwrap_or(false));
    let key: Vec<_> = prefixed(&call, RANK_PREFIX).collect();

    let page = match &after {
        Some(_) if offset > 0 => return Err(Problem::invalid("give either `cursor` or `offset`")),
        Some(cursor) => query.clone().after(cursor.clone()),
        None => query.clone().offset(offset),
    };
    let page = page.limit(limit).page().await?;
    let next = (page.cursor.is_some() && after.is_none()).then_some(offset + limit);
    let mut answer = TablePage { items: page.rows, next, cursor: page.cursor, count: None, ranking: None };
    if !key.is_empty() {
        let (rank, row) = query.clone().rank(&key).await?.map(|ranked| (ranked.rank, ranked.row)).unzip();
        answer.ranking = Some(Ranking { rank, row });
    }
    if is_counted {
        answer.count = Some(query.count().await?);
    }
    json(&answer)
}

fn table(call: &Call) -> Result<TableQuery, Problem> {
    let name = call.segment("table");
    let query = call.app.world.query_table(name);
    if let Some(caller) = call.bearer.caller().filter(|caller| !caller.is_host()) {
        return Ok(query.read_by(caller));
    }
    let names: Vec<_> = tables_known_to(&call.app.catalog, &call.bearer).iter().map(Table::name).collect();
    if names.contains(&name) {
        Ok(query)
    } else {
        Err(Problem::not_found(format!("there is no table {name:?}; there are: {}", names.join(", "))))
    }
}

/// The parameters that begin with `prefix`, without it.
fn prefixed<'a>(call: &'a Call, prefix: &'static str) -> impl Iterator<Item = (&'a str, &'a str)> {
    call.query.iter().filter_map(move |(name, value)| Some((name.strip_prefix(prefix)?, value.as_str())))
}

fn filtered(call: &Call, mut query: TableQuery) -> Result<TableQuery, Problem> {
    for (name, value) in prefixed(call, FILTER_PREFIX) {
        let (column, ending) = name.split_at(name.find('.').unwrap_or(name.len()));
        let Some(comparison) = COMPARISONS.iter().find(|known| known.ending == ending) else {
            let cause =
                format!("{ending:?} is no comparison: after a column, write .ne, .gt, .gte, .lt, .lte or nothing");
            return Err(Problem::invalid(cause));
        };
        query = (comparison.apply)(query, column, value);
    }
    Ok(query)
}

fn ordered(call: &Call, mut query: TableQuery) -> Result<TableQuery, Problem> {
    let mut ordered = Vec::new();
    for term in call.query.get("order").into_iter().flat_map(|order| order.split(',')).map(str::trim) {
        let column = term.strip_prefix('-').unwrap_or(term);
        if ordered.contains(&column) {
            return Err(Problem::invalid(format!("parameter `order`: {column:?} is named twice")));
        }
        ordered.push(column);
        query = if column == term { query.ascending(column) } else { query.descending(column) };
    }
    Ok(query)
}
