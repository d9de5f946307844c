//! Lists the rows of a read model: a page of them, all of them, their number, or the rank of one.

use std::io;

use clap::Args;
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{json, value::RawValue};
use turnlog::{Cursor, Query, Ranked, Row, TableQuery, World};

use super::{
    paging::{PageSize, tell_of_more},
    spool::Spool,
};
use crate::{
    failure::{Failure, Outcome},
    output::{self, Grid, Layout, Tone},
    session::{Session, with_progress},
    status::Status,
};

/// More rows than this are not held in memory, and come without a cursor.
const LARGEST_PAGE: u64 = 1000;

#[derive(Debug, Clone, Args)]
pub(super) struct Paging {
    #[command(flatten)]
    limit: PageSize,
    /// Skip this many rows first
    #[arg(long, value_name = "N", default_value_t = 0)]
    offset: u64,
    /// Page by cursor, which no change to other rows disturbs: alone for the first page, then with what that gives
    #[arg(long, value_name = "CURSOR", conflicts_with = "offset")]
    cursor: Option<Option<Cursor>>,
    /// Print only how many rows there are
    #[arg(long, conflicts_with_all = ["offset", "cursor"])]
    count: bool,
}

/// Rows that are ready to be printed.
struct Fetched {
    rows: Spool,
    has_more: bool,
    cursor: Option<Cursor>,
}

impl Paging {
    /// For a caller who may not ask for all rows at once.
    pub(super) fn bounded(self) -> Self {
        Self { limit: self.limit.bounded(), ..self }
    }

    pub(super) async fn list<R: Row>(self, session: &Session, query: Query<R>, table: fn(&[R]) -> Grid) -> Outcome {
        let world = session.open_existing().await?;
        self.list_in(session, &world, world.query_json(query), table).await
    }

    pub(super) async fn list_in<R: DeserializeOwned>(
        self,
        session: &Session,
        world: &World,
        query: TableQuery,
        table: fn(&[R]) -> Grid,
    ) -> Outcome {
        let out = &session.out;
        if self.count {
            let count = with_progress(world, query.count()).await?;
            out.json(&json!({ "count": count }));
            out.line(count.to_string());
            return Ok(Status::Success);
        }
        let paging = if self.cursor.is_some() { self.bounded() } else { self };
        let limit = paging.limit.rows(session);
        let Fetched { rows, has_more, cursor } = with_progress(world, paging.fetch(query, limit)).await?;
        if out.is_json() {
            rows.read(|rows: &[Box<RawValue>]| {
                out.json_lines(rows);
                !out.is_closed()
            })?;
            if paging.cursor.is_some() {
                out.json(&json!({ "cursor": cursor }));
            }
        } else if !print_table(session, &rows, table)? {
            output::tell(Tone::Faint.of("Nothing to list."));
        } else if has_more {
            let next_page = match cursor.filter(|_| paging.cursor.is_some()) {
                Some(cursor) => format!("--cursor {cursor}"),
                None => format!("--offset {}", paging.offset.saturating_add(limit)),
            };
            tell_of_more(session, &next_page);
        }
        Ok(Status::Success)
    }

    async fn fetch(&self, mut query: TableQuery, limit: u64) -> Result<Fetched, Failure> {
        if let Some(Some(cursor)) = &self.cursor {
            query = query.after(cursor.clone());
        }
        let rows = Spool::new();
        if limit <= LARGEST_PAGE {
            let page = query.offset(self.offset).limit(limit).page().await?;
            for row in page.rows.iter() {
                rows.push(row)?;
            }
            return Ok(Fetched { rows, has_more: page.cursor.is_some(), cursor: page.cursor });
        }
        if self.cursor.is_some() {
            return Err(Failure::invalid(format!("with --cursor, --limit is at most {LARGEST_PAGE}")));
        }
        let spool = rows.clone();
        query.clone().offset(self.offset).limit(limit).for_each_row(move |row| spool.push(&row)).await?;
        let end = self.offset.saturating_add(limit);
        let has_more = end < u64::MAX && !query.offset(end).limit(1).await?.is_empty();
        Ok(Fetched { rows, has_more, cursor: None })
    }
}

/// It reads the rows twice, first for the widths of the columns. Tells whether there were any.
fn print_table<R: DeserializeOwned>(session: &Session, rows: &Spool, table: fn(&[R]) -> Grid) -> io::Result<bool> {
    let (mut layout, mut has_begun) = (Layout::default(), false);
    rows.read(|rows| {
        layout.widen(table(rows).layout());
        true
    })?;
    rows.read(|rows| {
        session.out.lines(table(rows).lines_in(layout.clone()).skip(usize::from(has_begun)));
        has_begun = true;
        !session.out.is_closed()
    })?;
    Ok(has_begun)
}

/// Prints where the row with `key` stands among those of `query`.
pub(super) async fn print_rank<R: DeserializeOwned>(
    session: &Session,
    world: &World,
    query: TableQuery,
    key: &[(&str, &str)],
    table: fn(&[R]) -> Grid,
) -> Outcome {
    let ranked = with_progress(world, query.rank(key)).await?;
    let Ranked { rank, row, .. } = ranked.ok_or_else(|| Failure::refused("no such row is in this list"))?;
    session.out.json(&RankLine { rank, row: &row });
    session.out.line(Tone::Faint.of("Rank ") + Tone::Accent.of(rank));
    session.out.lines(table(&[serde_json::from_str(row.get()).map_err(Failure::failed)?]));
    Ok(Status::Success)
}

#[derive(Serialize)]
struct RankLine<'a> {
    rank: u64,
    row: &'a RawValue,
}
