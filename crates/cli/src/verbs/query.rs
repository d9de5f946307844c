use std::str::FromStr;

use clap::Args;
use serde_json::value::RawValue;
use turnlog::{Caller, Invalid, TableQuery};

use super::rows::{Paging, print_rank};
use crate::{
    failure::Outcome,
    output::{Grid, Tree},
    session::Session,
};

type Comparison = fn(TableQuery, &str, &str) -> TableQuery;

/// Longer signs come first, so that `<=` is not read as `<`.
const COMPARISONS: [(&str, Comparison); 6] = [
    ("!=", TableQuery::not_equal),
    ("<=", TableQuery::at_most),
    (">=", TableQuery::at_least),
    ("=", TableQuery::equal),
    ("<", TableQuery::below),
    (">", TableQuery::above),
];

#[derive(Debug, Args)]
pub(crate) struct Query {
    /// The read model's table
    table: String,
    /// Only rows that meet this, such as name=Ann or 'wins>=3'; also with !=, <, <= and >. May be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    conditions: Vec<Condition>,
    /// Order by these columns, such as wins:desc,losses
    #[arg(long, value_name = "COLUMN[:desc]", value_delimiter = ',')]
    order: Vec<Order>,
    /// Print the rank of the row with this key, such as troop=shu1. Repeat it for each column of the key
    #[arg(long, value_name = "COLUMN=VALUE", value_parser = key_part, conflicts_with_all = ["count", "cursor", "offset"])]
    rank: Vec<(String, String)>,
    /// Ask with the rights of player:ID, staff:ROLE:ID or seat:KIND/ID:NAME
    #[arg(long = "as", value_name = "CALLER")]
    caller: Option<Caller>,
    #[command(flatten)]
    paging: Paging,
}

fn key_part(text: &str) -> Result<(String, String), Invalid> {
    let (column, value) = text.split_once('=').ok_or_else(|| Invalid::new("write a column, then =, then a value"))?;
    Ok((column.trim().to_ascii_lowercase(), value.trim().to_owned()))
}

#[derive(Debug, Clone)]
struct Condition {
    column: String,
    comparison: Comparison,
    value: String,
}

impl FromStr for Condition {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let sign_at = text.find(['!', '<', '=', '>']).unwrap_or(text.len());
        let (column, rest) = text.split_at(sign_at);
        for (sign, comparison) in COMPARISONS {
            if let Some(value) = rest.strip_prefix(sign) {
                let column = column.trim().to_ascii_lowercase();
                return Ok(Self { column, comparison, value: value.trim().to_owned() });
            }
        }
        Err(Invalid::new("write a column, then one of = != < <= > >=, then a value"))
    }
}

#[derive(Debug, Clone)]
struct Order {
    column: String,
    apply: fn(TableQuery, &str) -> TableQuery,
}

impl FromStr for Order {
    type Err = Invalid;

    fn from_str(text: &str) -> Result<Self, Invalid> {
        let text = text.trim().to_ascii_lowercase();
        match text.split_once(':').unwrap_or((&text, "asc")) {
            (column, "asc") => Ok(Self { column: column.to_owned(), apply: TableQuery::ascending }),
            (column, "desc") => Ok(Self { column: column.to_owned(), apply: TableQuery::descending }),
            _ => Err(Invalid::new("write COLUMN, COLUMN:asc or COLUMN:desc")),
        }
    }
}

impl Query {
    pub(super) async fn run(self, session: &Session) -> Outcome {
        let world = session.open_existing().await?;
        let mut query = world.query_table(&self.table.to_ascii_lowercase());
        for Condition { column, comparison, value } in &self.conditions {
            query = comparison(query, column, value);
        }
        for Order { column, apply } in &self.order {
            query = apply(query, column);
        }
        let (query, paging) = match self.caller.filter(|caller| !caller.is_host()) {
            Some(caller) => (query.read_by(caller), self.paging.bounded()),
            None => (query, self.paging),
        };
        if self.rank.is_empty() {
            return paging.list_in(session, &world, query, table).await;
        }
        let key: Vec<_> = self.rank.iter().map(|(column, value)| (column.as_str(), value.as_str())).collect();
        print_rank(session, &world, query, &key, table).await
    }
}

fn table(rows: &[Box<RawValue>]) -> Grid {
    let rows: Vec<_> = rows.iter().map(|row| Tree::of(row)).collect();
    let holds_numbers = |column: usize| {
        rows.iter().all(|row| matches!(row.fields().get(column), Some((_, Tree::Number(_) | Tree::Nothing))))
    };
    let fields = rows.first().map(Tree::fields).unwrap_or_default();
    let names = fields.iter().map(|(name, _)| name).enumerate();
    let headings = names.map(|(column, name)| if holds_numbers(column) { format!(">{name}") } else { name.clone() });
    Grid::new(headings).with_rows(rows.iter().map(|row| row.fields().iter().map(|(_, value)| value.inline())))
}
