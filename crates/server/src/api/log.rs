//! The raw log and its head. They are the host's alone: a hash lets a player test guesses at a sealed decision.

use axum::http::Method;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::value::RawValue;
use turnlog::{Hash, Head, LogEntry, LogSearch, Position, StreamId};

use super::{
    cursor::{SEEN, ensure_seen},
    page::{LIMIT, Page, PageSize},
};
use crate::{
    access::Audience,
    http::{Call, Content, Parameter, Problem, Reply, Route, json},
};

/// One entry can be large, so a page also ends once it holds this much.
const PAGE_BYTES: usize = 4 << 20;

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/log", Audience::HostOnly, entries)
            .named("get_log", "The raw log, with its secrets")
            .query([
                Parameter::integer("after", "Only entries after this position."),
                Parameter::text("stream", "Only entries with an event of this stream."),
                Parameter::text("type", "Only entries whose command, or one of whose events, has this type."),
                Parameter::text("actor", "Only entries that this actor asked for."),
                Parameter::text("since", "Only entries that are stamped with this time or a later one."),
                Parameter::text("until", "Only entries that are stamped with this time or an earlier one."),
                SEEN,
                LIMIT,
            ])
            .gives(Content::json::<Page<Entry, Position>>()),
        Route::new(Method::GET, "/v1/head", Audience::HostOnly, head)
            .named("get_head", "The last entry's position and hash")
            .gives(Content::json::<Head>()),
    ]
}

/// One accepted command with all its events, as it is stored.
#[derive(Serialize, JsonSchema)]
struct Entry {
    position: Position,
    hash: Hash,
    /// The bytes that the hash covers. It is a string only if it is too damaged to be JSON.
    #[schemars(with = "serde_json::Value")]
    entry: Box<RawValue>,
}

impl Entry {
    fn of(stored: &LogEntry) -> Result<Self, Problem> {
        let text = stored.to_json();
        let entry = serde_json::from_str(&text).or_else(|_| serde_json::value::to_raw_value(&text));
        Ok(Self { position: stored.position(), hash: stored.hash(), entry: entry.map_err(Problem::defect)? })
    }
}

fn search_of(call: &Call) -> Result<LogSearch, Problem> {
    let mut search = call.app.world.log().after(call.parameter::<Position>("after")?.unwrap_or_default());
    if let Some(stream) = call.parameter::<StreamId>("stream")? {
        search = search.stream(stream);
    }
    if let Some(name) = call.query.get("type") {
        search = search.of_type(name);
    }
    if let Some(actor) = call.parameter("actor")? {
        search = search.actor(actor);
    }
    if let Some(time) = call.parameter("since")? {
        search = search.since(time);
    }
    if let Some(time) = call.parameter("until")? {
        search = search.until(time);
    }
    Ok(search)
}

async fn entries(call: Call) -> Reply {
    let (limit, mut stored) = (PageSize::of(&call)?, search_of(&call)?.read());
    let (mut page, mut bytes) = (Page::<Entry, Position> { items: Vec::new(), next: None }, 0);
    while let Some(entry) = stored.next().await.transpose()? {
        if page.items.len() == usize::from(limit.get()) || bytes >= PAGE_BYTES {
            page.next = page.items.last().map(|last| last.position);
            break;
        }
        let entry = Entry::of(&entry)?;
        bytes += entry.entry.get().len();
        page.items.push(entry);
    }
    ensure_seen(&call).await?;
    json(&page)
}

async fn head(call: Call) -> Reply {
    json(&call.app.world.head().await?)
}
